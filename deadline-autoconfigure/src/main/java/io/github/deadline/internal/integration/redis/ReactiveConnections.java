package io.github.deadline.internal.integration.redis;

import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.LightProxies.Call;
import io.github.deadline.internal.support.reactive.CarriedWork;
import io.github.deadline.internal.support.reactive.SharedSubscriptions;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.lettuce.core.RedisCommandTimeoutException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.dao.QueryTimeoutException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Puts the commands of Spring's reactive connections under the subscriber's budget. Lettuce's listener cannot, since it
 * hears of them on an event loop, where there is no Reactor context.
 */
final class ReactiveConnections {

    private final Integration redis;
    private final Map<Method, String> commands = new ConcurrentHashMap<>();

    ReactiveConnections(Integration redis) {
        this.redis = redis;
    }

    /** The factory declares the connection's class, so an interface would not do. */
    Object standIn(Object connection) {
        // A cache opens a connection for each operation, whose later commands begin on the event loop.
        Purpose purpose = Purpose.current();
        return LightProxies.ofClass(connection, call -> {
            Object result = call.proceed();
            return result != null && call.name().endsWith("Commands")
                    ? LightProxies.ofInterfaces(result, command -> send(command, purpose))
                    : result;
        });
    }

    private @Nullable Object send(Call call, Purpose purpose) throws Throwable {
        Object result = call.proceed();
        if (!(result instanceof Publisher<?> answer)) {
            return result;
        }
        String command = commands.computeIfAbsent(call.method(), Commands::behind);
        return answer instanceof Mono<?> one
                ? SharedSubscriptions.sparing(bound(one, command, purpose))
                : SharedSubscriptions.sparing(bound(Flux.from(answer), command, purpose));
    }

    private <T> Mono<T> bound(Mono<T> answer, String command, Purpose purpose) {
        return Mono.deferContextual(context -> {
            Wait wait = begin(context, command, purpose);
            return wait == null
                    ? answer
                    : answer.takeUntilOther(expiryOf(wait))
                            .doOnTerminate(wait::close)
                            .doOnCancel(wait::close)
                            .transform(CarriedWork.of(redis.current()));
        });
    }

    private <T> Flux<T> bound(Flux<T> answers, String command, Purpose purpose) {
        return Flux.deferContextual(context -> {
            Wait wait = begin(context, command, purpose);
            return wait == null
                    ? answers
                    : answers.takeUntilOther(expiryOf(wait))
                            .doOnTerminate(wait::close)
                            .doOnCancel(wait::close)
                            .transform(CarriedWork.of(redis.current()));
        });
    }

    private @Nullable Wait begin(ContextView context, String command, Purpose ofConnection) {
        Purpose purpose = context.hasKey(Purpose.class) ? context.get(Purpose.class) : ofConnection;
        try {
            return purpose.begin(redis.current(key -> context.getOrDefault(key, null)), command);
        } catch (RedisCommandTimeoutException refused) {
            throw timeout(refused);
        }
    }

    private static Mono<Void> expiryOf(Wait wait) {
        return Mono.create(sink -> wait.onAbandon(expiry -> sink.error(timeout(expiry))));
    }

    /** What Spring makes of Lettuce's own timeout. */
    private static QueryTimeoutException timeout(Throwable cause) {
        return new QueryTimeoutException("Redis command timed out", cause);
    }
}
