package io.github.deadline.internal.integration.r2dbc;

import io.r2dbc.spi.Result;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The result of a write that gives no rows, read ahead of its subscriber. */
record CountResult(Flux<UpdateCount> counts) implements Result {

    /** Fails if the write has failed. */
    static Mono<Result> read(Result result) {
        return Flux.from(result.getRowsUpdated())
                .<UpdateCount>map(count -> () -> count)
                .collectList()
                .map(counts -> new CountResult(Flux.fromIterable(counts)));
    }

    @Override
    public Publisher<Long> getRowsUpdated() {
        return counts.map(UpdateCount::value);
    }

    @Override
    public <T> Publisher<T> map(BiFunction<Row, RowMetadata, ? extends T> mapping) {
        return Flux.empty();
    }

    @Override
    public Result filter(Predicate<Segment> filter) {
        return new CountResult(counts.filter(filter));
    }

    @Override
    public <T> Publisher<T> flatMap(Function<Segment, ? extends Publisher<? extends T>> mapping) {
        return counts.concatMap(mapping);
    }
}
