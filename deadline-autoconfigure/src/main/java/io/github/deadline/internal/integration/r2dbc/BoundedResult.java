package io.github.deadline.internal.integration.r2dbc;

import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Readable;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** A result whose rows are read as a part of its statement's {@link Execution}. */
record BoundedResult(Result target, Execution execution) implements Result {

    @Override
    public Publisher<Long> getRowsUpdated() {
        return execution.follow(target.getRowsUpdated(), Relay.Content.COUNT);
    }

    @Override
    public <T> Publisher<T> map(BiFunction<Row, RowMetadata, ? extends T> mapping) {
        return execution.follow(target.<T>map(mapping), Relay.Content.ROWS);
    }

    @Override
    public <T> Publisher<T> map(Function<? super Readable, ? extends T> mapping) {
        return execution.follow(target.<T>map(mapping), Relay.Content.ROWS);
    }

    @Override
    public Result filter(Predicate<Segment> filter) {
        return new BoundedResult(
                target.filter(segment -> execution.undoneBy(segment) != null || filter.test(segment)), execution);
    }

    @Override
    public <T> Publisher<T> flatMap(Function<Segment, ? extends Publisher<? extends T>> mapping) {
        Function<Segment, Publisher<? extends T>> failing = segment -> {
            R2dbcException undone = execution.undoneBy(segment);
            return undone != null ? Mono.error(undone) : mapping.apply(segment);
        };
        return execution.follow(target.<T>flatMap(failing), Relay.Content.ROWS);
    }
}
