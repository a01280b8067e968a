package io.github.deadline.internal.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.inbound.InboundRequest;
import io.github.deadline.internal.reactive.ReactiveBudgets;
import io.github.deadline.internal.wire.DeadlineHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Opens an exchange's budget, puts it in Reactor's context, cancels the chain when it is due, and answers. */
public final class DeadlineWebFilter implements WebFilter, Ordered {

    /** Before Spring Security. WebFlux observes a request ahead of all filters. */
    public static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final String ATTRIBUTE = InboundRequest.class.getName();

    /** The status that nginx logs for a request whose caller hung up. */
    private static final int CALLER_LEFT = 499;

    private final InboundPolicy policy;
    private final ExchangeReplies replies;
    private final boolean secured;

    /** In a {@code secured} application the deadline binds nothing until {@link AfterSecurityWebFilter}. */
    public DeadlineWebFilter(InboundPolicy policy, ExchangeReplies replies, boolean secured) {
        this.secured = secured;
        this.policy = policy;
        this.replies = replies;
    }

    static @Nullable InboundRequest inbound(ServerWebExchange exchange) {
        return exchange.getAttribute(ATTRIBUTE);
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            InboundRequest inbound = policy.open(new ExchangeCall(exchange, context), null);
            exchange.getAttributes().put(ATTRIBUTE, inbound);
            exchange.getAttributes().put(InboundRequest.BUDGET_ATTRIBUTE, inbound.budget());
            ServerHttpResponse response = exchange.getResponse();
            response.beforeCommit(() -> adviseOnRetry(response, inbound));
            return admit(exchange, chain, inbound)
                    .onErrorResume(failure -> replies.answer(exchange, inbound, failure))
                    .doOnSuccess(done -> inbound.finish(status(response)))
                    .doOnError(failure -> inbound.finish(
                            failure instanceof ErrorResponse error
                                    ? error.getStatusCode().value()
                                    : 500))
                    .doOnCancel(() -> cancelled(response, inbound))
                    .contextWrite(inner -> ReactiveBudgets.with(
                            inner, secured ? inbound.budget().detached() : inbound.budget()));
        });
    }

    private Mono<Void> admit(ServerWebExchange exchange, WebFilterChain chain, InboundRequest inbound) {
        try {
            inbound.admit();
        } catch (DeadlineExceededException expiry) {
            return Mono.error(expiry);
        }
        return secured ? chain.filter(exchange) : bound(chain.filter(exchange), inbound);
    }

    static Mono<Void> bound(Mono<Void> handled, InboundRequest inbound) {
        Step step = inbound.handling();
        return step == null ? handled : ReactiveBudgets.bound(handled, step, () -> step.expired(null));
    }

    private static Mono<Void> adviseOnRetry(ServerHttpResponse response, InboundRequest inbound) {
        if (inbound.forbidsRetry(status(response))) {
            response.getHeaders().set(DeadlineHeaders.RETRY, "no");
        }
        return Mono.empty();
    }

    private static void cancelled(ServerHttpResponse response, InboundRequest inbound) {
        boolean answered = response.isCommitted();
        if (!answered) {
            // The caller left. Finishing alone would free the work left behind from its deadline.
            inbound.budget().request().abandon();
        }
        inbound.finish(answered ? status(response) : CALLER_LEFT);
    }

    private static int status(ServerHttpResponse response) {
        HttpStatusCode status = response.getStatusCode();
        return status == null ? 200 : status.value();
    }
}
