package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Starts to enforce the deadline behind Spring Security, so that no budget can cancel the record of a failed login. */
public final class AfterSecurityWebFilter implements WebFilter, Ordered {

    /** Spring Security's filter is fixed at -100. */
    private static final int ORDER = -99;

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        if (inbound == null) {
            return chain.filter(exchange);
        }
        inbound.checkArrival();
        inbound.enterHandler();
        // Only this part of the chain is cut: Spring Security may yet have a denial to record.
        GuardedResponse guard = GuardedResponse.of(exchange.getResponse());
        Mono<Step> due = Mono.create(sink -> inbound.whenDue(ReactiveBudgets::offTheTimer, step -> {
            if (guard.takeForStarter()) {
                sink.success(step);
            }
        }));
        ServerWebExchange passed = inbound.handling() == null
                ? exchange
                : exchange.mutate().response(guard).build();
        return Mono.firstWithSignal(chain.filter(passed).then(guard.<Step>ending()), due)
                .flatMap(step -> Mono.<Void>error(step.expired(null)))
                .contextWrite(context -> ReactiveBudgets.with(context, inbound.budget()));
    }
}
