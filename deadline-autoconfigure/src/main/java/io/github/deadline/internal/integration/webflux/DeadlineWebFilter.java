package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Opens an exchange's budget, and runs the rest of the chain under it. */
public final class DeadlineWebFilter implements WebFilter, Ordered {

    /** Before Spring Security. WebFlux observes a request ahead of all filters. */
    public static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    static final String SECURITY_FILTER = "org.springframework.security.web.server.WebFilterChainProxy";

    private final InboundPolicy policy;
    private final ExchangeReplies replies;
    private final WebFilter entrance;
    private final boolean secured;
    private final EventLoopQueue loops;

    /**
     * @param entrance comes next. It is called from here because each link in WebFlux's chain costs about a microsecond
     * @param secured whether the deadline binds nothing until {@link AfterSecurityWebFilter}
     */
    public DeadlineWebFilter(InboundPolicy policy, ExchangeReplies replies, WebFilter entrance, boolean secured) {
        this.policy = policy;
        this.replies = replies;
        this.entrance = entrance;
        this.secured = secured;
        this.loops = new EventLoopQueue(policy.clock());
    }

    static @Nullable InboundRequest inbound(ServerWebExchange exchange) {
        return exchange.getAttribute(InboundRequest.ATTRIBUTE);
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.create(server -> {
            ExchangeCall call = new ExchangeCall(exchange, server.contextView());
            InboundRequest inbound = policy.open(call, loops.arrivalOf(exchange.getRequest()));
            exchange.getAttributes().put(InboundRequest.ATTRIBUTE, inbound);
            new ExchangeRun(call, inbound, replies, server, secured).start(entrance, chain);
        });
    }
}
