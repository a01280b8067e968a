package io.github.deadline.internal.integration.mongodb;

import com.mongodb.reactivestreams.client.AggregatePublisher;
import com.mongodb.reactivestreams.client.ClientSession;
import com.mongodb.reactivestreams.client.FindPublisher;
import com.mongodb.reactivestreams.client.MongoClient;
import io.github.deadline.internal.support.reactive.CarriedWork;
import io.github.deadline.internal.support.reactive.SharedSubscriptions;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Runs each subscription under its subscriber's budget. A wait lasts until the first result. */
final class ReactiveDriver implements Driver {

    private static final Set<String> EXECUTING = Set.of("subscribe", "first", "toCollection");

    private final Integration mongo;
    private final ReadKiller killer;
    private final @Nullable ClientSession session;

    ReactiveDriver(Integration mongo, Object client) {
        this(
                mongo,
                new ReadKiller(command -> Objects.requireNonNull(
                        Mono.from(((MongoClient) client).getDatabase("admin").runCommand(command))
                                .block())),
                null);
    }

    private ReactiveDriver(Integration mongo, ReadKiller killer, @Nullable ClientSession session) {
        this.mongo = mongo;
        this.killer = killer;
        this.session = session;
    }

    @Override
    public Driver forArgument(@Nullable Object first) {
        return first instanceof ClientSession given ? new ReactiveDriver(mongo, killer, given) : this;
    }

    @Override
    public Flux<Object> read(Function<@Nullable String, @Nullable Object> operation) {
        return deferred(work -> {
            if (!work.hasDeadline()) {
                return flux(operation.apply(null));
            }
            String comment = ReadKiller.newComment();
            Flux<Object> results = flux(operation.apply(comment));
            Wait wait = Driver.begin(work, Wait.Kind.READ);
            AtomicBoolean answered = new AtomicBoolean();
            if (session != null && session.hasActiveTransaction()) {
                return watch(results, wait, answered);
            }
            Sinks.Empty<Void> due = Sinks.empty();
            wait.onAbandon(expiry -> {
                killer.kill(comment, () -> !answered.get());
                due.tryEmitEmpty();
            });
            return watch(results.timeout(due.asMono()), wait, answered);
        });
    }

    /** The publisher is made at once, so that the driver checks its arguments when it otherwise would. */
    @Override
    public Flux<Object> write(Supplier<@Nullable Object> operation) {
        Flux<Object> results = flux(operation.get());
        return deferred(work -> watch(results, Driver.begin(work, Wait.Kind.WRITE), new AtomicBoolean()));
    }

    @Override
    public boolean executes(Method method) {
        return EXECUTING.contains(method.getName());
    }

    @Override
    @SuppressWarnings("unchecked") // The application's call has matched the types.
    public @Nullable Object execute(Query query, Object results, Method method, Object[] arguments) {
        if (!method.getName().equals("subscribe")) {
            return query.run(() -> Proxies.call(results, method, arguments));
        }
        flux(query.run(() -> results)).subscribe((Subscriber<Object>) arguments[0]);
        return null;
    }

    @Override
    public void comment(Object query, String comment) {
        if (query instanceof FindPublisher<?> find) {
            find.comment(comment);
        } else if (query instanceof AggregatePublisher<?> aggregate) {
            aggregate.comment(comment);
        }
    }

    private Flux<Object> deferred(Function<Work, Flux<Object>> operation) {
        return SharedSubscriptions.sparing(Flux.deferContextual(context -> operation
                .apply(mongo.current(key -> context.getOrDefault(key, null)))
                .transform(CarriedWork.of(mongo.current()))));
    }

    private static Flux<Object> watch(Flux<Object> results, Wait wait, AtomicBoolean answered) {
        return results.doOnEach(signal -> {
                    if (!signal.isOnError() && !answered.getAndSet(true)) {
                        wait.succeeded();
                    }
                })
                .onErrorMap(failure -> Driver.expiryBehind(wait, failure)
                        .map(Throwable.class::cast)
                        .orElse(failure))
                .doFinally(signal -> wait.close());
    }

    private static Flux<Object> flux(@Nullable Object publisher) {
        return Flux.from((Publisher<?>) Objects.requireNonNull(publisher));
    }
}
