package io.github.deadline.internal.webflux;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.inbound.InboundRequest;
import io.github.deadline.internal.reactive.ReactiveBudgets;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Opens an exchange's budget, puts it in Reactor's context, cancels the chain when it is due, and answers. */
public final class DeadlineWebFilter implements WebFilter, Ordered {

    /** Before Spring Security. WebFlux observes a request ahead of all filters. */
    public static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final String ATTRIBUTE = ExchangeCall.class.getName();

    private final InboundPolicy policy;
    private final ExchangeReplies replies;
    private final WebFilter entrance;
    private final boolean secured;

    /**
     * @param entrance comes next. It is called from here because each link in WebFlux's chain costs about a microsecond
     * @param secured whether the deadline binds nothing until {@link AfterSecurityWebFilter}
     */
    public DeadlineWebFilter(InboundPolicy policy, ExchangeReplies replies, WebFilter entrance, boolean secured) {
        this.policy = policy;
        this.replies = replies;
        this.entrance = entrance;
        this.secured = secured;
    }

    static @Nullable InboundRequest inbound(ServerWebExchange exchange) {
        ExchangeCall call = exchange.getAttribute(ATTRIBUTE);
        return call == null ? null : call.inbound();
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            ExchangeCall call = new ExchangeCall(exchange, context, policy);
            InboundRequest inbound = call.inbound();
            Budget budget = inbound.budget();
            exchange.getAttributes().put(ATTRIBUTE, call);
            exchange.getAttributes().put(InboundRequest.BUDGET_ATTRIBUTE, budget);
            Mono<Void> answered = admit(exchange, chain, inbound)
                    .onErrorResume(failure ->
                            replies.answer(exchange, inbound, failure).doOnError(call::failed))
                    .doFinally(call::finish)
                    .contextWrite(inner -> ReactiveBudgets.with(inner, secured ? budget.detached() : budget));
            return inbound.hasDeadline() ? HangUpGuard.around(answered, call) : answered;
        });
    }

    private Mono<Void> admit(ServerWebExchange exchange, WebFilterChain chain, InboundRequest inbound) {
        try {
            inbound.admit();
        } catch (DeadlineExceededException expiry) {
            return Mono.error(expiry);
        }
        Mono<Void> handled = entrance.filter(exchange, chain);
        return secured ? handled : bound(handled, inbound);
    }

    /** Unlike a timeout, the race subscribes to the chain first, so an answer given on the spot arms no alarm. */
    static Mono<Void> bound(Mono<Void> chain, InboundRequest inbound) {
        Mono<Void> handled = inbound.budget().isObserved()
                ? Mono.firstWithSignal(chain, Mono.<Void>never().doFirst(inbound::observeHandling))
                : chain;
        Step step = inbound.handling();
        return step == null
                ? handled
                : Mono.firstWithSignal(
                        handled.contextWrite(context -> ReactiveBudgets.quietOnceCut(context, step)), cut(step));
    }

    /** On its way from the timer's thread, the cut can be overtaken by the response or by a write. */
    private static Mono<Void> cut(Step step) {
        return ReactiveBudgets.expiry(step)
                .flatMap(due -> step.isBounded() ? Mono.error(step.expired(null)) : Mono.never());
    }
}
