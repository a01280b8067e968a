package io.github.deadline.internal.integration.webclient;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.policy.retry.FailedCalls;
import io.github.deadline.internal.support.instrument.SpringHeaders;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.support.reactive.ReactiveTickets;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.client.reactive.ClientHttpResponse;
import org.springframework.web.reactive.function.BodyExtractors;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.support.ClientResponseWrapper;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends the budget with each exchange, and cancels the exchange when that ends, which closes its connection. */
final class BudgetFilter implements ExchangeFilterFunction {

    private final Function<@Nullable Budget, @Nullable Outbound> outbound;

    BudgetFilter(Function<@Nullable Budget, @Nullable Outbound> outbound) {
        this.outbound = outbound;
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> {
            Outbound policy = outbound.apply(ReactiveBudgets.find(context));
            if (policy == null) {
                return next.exchange(request);
            }
            Budget budget = ReactiveBudgets.current(context, policy.runtime());
            Call call = policy.call(
                    budget, request.method().name(), request.url(), request.headers()::getFirst, request.attributes());
            if (!call.offerRepeats()) {
                return attempt(call, request, attempt -> send(attempt, request, next));
            }
            ResentBody body = new ResentBody(request);
            return retried(
                    call, ClientRequest.from(request).httpRequest(body::watch).build(), body, next);
        });
    }

    /** Sends the request for as long as the dependency's own retry asks. */
    private static Mono<ClientResponse> retried(
            Call call, ClientRequest request, ResentBody body, ExchangeFunction next) {
        return attempt(
                call,
                request,
                attempt -> send(attempt, request, next).materialize().flatMap(outcome -> {
                    boolean repeatable =
                            outcome.isOnNext() || outcome.getThrowable() instanceof WebClientRequestException;
                    long millis = repeatable && body.isPossible() ? attempt.backOffMillis() : Attempt.NO_RETRY;
                    Mono<ClientResponse> reply = Mono.just(outcome).dematerialize();
                    if (millis == Attempt.NO_RETRY) {
                        return reply;
                    }
                    // Side by side, so that a slow error body adds nothing to a wait that was known to fit.
                    return Mono.when(
                                    reply.flatMap(ClientResponse::releaseBody).onErrorComplete(),
                                    Mono.delay(Duration.ofMillis(millis)))
                            .then(Mono.defer(() -> retried(call, request, body, next)));
                }));
    }

    /** Begins one attempt of {@code call}, in its turn. Subscribe to the result at once, and only once. */
    private static Mono<ClientResponse> attempt(
            Call call, ClientRequest request, Function<Attempt, Mono<ClientResponse>> send) {
        Ticket turn = call.queue();
        return ReactiveTickets.afterTurn(turn, () -> {
            Attempt attempt;
            try {
                attempt = call.attempt(turn);
            } catch (DeadlineExceededException expiry) {
                return Mono.error(requestFailure(expiry, request));
            }
            return send.apply(attempt);
        });
    }

    private static Mono<ClientResponse> send(Attempt attempt, ClientRequest request, ExchangeFunction next) {
        // The connector runs this as it sends: Reactor Netty when it has a connection, and again for each redirect.
        ClientRequest stamped = ClientRequest.from(request)
                .attribute(WebClientFailureReader.CALL, attempt.sent())
                .httpRequest(sending -> attempt.writeHeaders(new SpringHeaders(sending.getHeaders())))
                .build();
        Supplier<Throwable> cut = () -> requestFailure(attempt.cutAsTimeout(), request);
        AtomicBoolean replied = new AtomicBoolean();
        Mono<ClientResponse> exchange = Mono.defer(() -> next.exchange(stamped))
                .doOnDiscard(ClientHttpResponse.class, BudgetFilter::releaseLate);
        if (attempt.isBounded()) {
            exchange = exchange.contextWrite(AbortingConnector.BOUNDED);
        }
        return ReactiveBudgets.boundPart(exchange, attempt.step(), cut)
                .map(response -> {
                    ClientResponse bounded = withBoundedBody(response, attempt, cut);
                    replied.set(true);
                    return bounded;
                })
                .onErrorMap(failure -> {
                    Throwable reason = attempt.failed(failure) != null ? cut.get() : failure;
                    FailedCalls.remember(reason, attempt.sent());
                    return reason;
                })
                .doFinally(signal -> {
                    if (!replied.get()) {
                        attempt.finished();
                    }
                });
    }

    private static ClientResponse withBoundedBody(ClientResponse response, Attempt attempt, Supplier<Throwable> cut) {
        attempt.replied(response.statusCode().value(), response.headers().asHttpHeaders()::getFirst);
        if (!attempt.isBounded()) {
            attempt.finished();
            return response;
        }
        AtomicBoolean subscribed = new AtomicBoolean();
        return new Undecoded(response)
                .mutate()
                .request(response.request())
                .body(body -> Flux.defer(() -> {
                            // After a failure WebClient subscribes again, to release the rest. That must not wait.
                            boolean again = subscribed.getAndSet(true);
                            return again && attempt.step().isCut()
                                    ? Flux.<DataBuffer>error(cut)
                                    : ReactiveBudgets.bound(body, attempt.step(), cut);
                        })
                        .doOnDiscard(DataBuffer.class, DataBufferUtils::release)
                        .doOnError(attempt::failed)
                        // Before the next operator runs, or a call that follows would find this one's permit taken.
                        .doOnComplete(attempt::finished)
                        .doFinally(signal -> attempt.finished()))
                .build();
    }

    /** {@code mutate()} asks for the body's buffers through a codec, which a client need not have. */
    private static final class Undecoded extends ClientResponseWrapper {

        Undecoded(ClientResponse response) {
            super(response);
        }

        @Override
        @SuppressWarnings("unchecked") // Nothing else is asked of it.
        public <T> Flux<T> bodyToFlux(Class<? extends T> buffers) {
            return (Flux<T>) body(BodyExtractors.toDataBuffers());
        }
    }

    /** A reply can cross the cancel, and its unread body would hold a connection. */
    private static void releaseLate(ClientHttpResponse reply) {
        Disposable unused = reply.getBody().take(1).onErrorComplete().subscribe(DataBufferUtils::release);
    }

    /** For a cut body too, which WebClient would otherwise report as a response exception with status 200. */
    private static WebClientRequestException requestFailure(Throwable cause, ClientRequest request) {
        return new WebClientRequestException(cause, request.method(), request.url(), request.headers());
    }
}
