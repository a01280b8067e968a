package io.github.deadline.internal.integration.loadbalancer;

import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.concurrent.atomic.AtomicReference;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/**
 * Applies the veto to the load balancer's retries for WebClient. Their policy cannot see Reactor's context, so a retry
 * is judged as it is about to be sent. One instance serves one call.
 */
public final class ReactiveBalancerRetries implements ExchangeFunction {

    private final ExchangeFunction next;
    private final Retries retries;
    private final Sinks.One<Mono<ClientResponse>> vetoed = Sinks.one();
    private volatile @Nullable Mono<ClientResponse> lastOutcome;

    /** The latest reply, until it reaches the application. */
    private final AtomicReference<@Nullable ClientResponse> held = new AtomicReference<>();

    private ReactiveBalancerRetries(ExchangeFunction next, Retries retries) {
        this.next = next;
        this.retries = retries;
    }

    /** A proxy of the filter's own class, by which applications inject it. */
    public static Object around(ExchangeFilterFunction balancer) {
        return BeanProxies.of(balancer, (MethodInterceptor) call -> {
            Object[] arguments = call.getArguments();
            return call.getMethod().getName().equals("filter")
                    ? filter(balancer, (ClientRequest) arguments[0], (ExchangeFunction) arguments[1])
                    : call.proceed();
        });
    }

    private static Mono<ClientResponse> filter(
            ExchangeFilterFunction balancer, ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> {
            Retries retries = Retries.enclosing(ReactiveBudgets.find(context));
            if (retries == null) {
                return balancer.filter(request, next);
            }
            ReactiveBalancerRetries attempts = new ReactiveBalancerRetries(next, retries);
            // A veto goes around the balancer, which would take any error or reply for one more reason to retry.
            return Mono.firstWithSignal(
                            attempts.vetoed.asMono().flatMap(outcome -> outcome), balancer.filter(request, attempts))
                    .doOnNext(reply -> attempts.held.compareAndSet(reply, null))
                    .doFinally(signal -> attempts.releaseHeld());
        });
    }

    @Override
    public Mono<ClientResponse> exchange(ClientRequest request) {
        Mono<ClientResponse> last = lastOutcome;
        if (last != null && !retries.permit(0)) {
            Sinks.EmitResult unused = vetoed.tryEmitValue(last);
            return Mono.never();
        }
        releaseHeld();
        Mono<ClientResponse> attempt = next.exchange(request)
                .contextWrite(context -> ReactiveBudgets.with(context, retries.budget()))
                .doOnNext(reply -> {
                    held.set(reply);
                    lastOutcome = Mono.just(reply);
                })
                .doOnError(failure -> lastOutcome = Mono.error(failure));
        // The balancer cancels a reply that it means to retry, which would drain the body. A sink stops that signal.
        return Mono.create(sink -> sink.onCancel(
                attempt.subscribe(sink::success, sink::error, sink::success, Context.of(sink.contextView()))));
    }

    private void releaseHeld() {
        ClientResponse reply = held.getAndSet(null);
        if (reply != null) {
            Disposable unused = reply.releaseBody().onErrorComplete().subscribe();
        }
    }
}
