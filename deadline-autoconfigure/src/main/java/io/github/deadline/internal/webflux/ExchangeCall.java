package io.github.deadline.internal.webflux;

import static io.github.deadline.internal.budget.Events.CALLER_LEFT;

import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.Request;
import io.github.deadline.internal.inbound.HttpCall;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.inbound.InboundRequest;
import io.github.deadline.internal.wire.DeadlineHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.util.context.ContextView;

/** An exchange as the inbound policy sees it, and how it ended. */
final class ExchangeCall implements HttpCall {

    private final ServerWebExchange exchange;
    private final ContextView context;
    private final InboundRequest inbound;
    private volatile @Nullable Throwable failure;
    private volatile boolean callerLeft;

    ExchangeCall(ServerWebExchange exchange, ContextView context, InboundPolicy policy) {
        this.exchange = exchange;
        this.context = context;
        this.inbound = policy.open(this, null);
    }

    InboundRequest inbound() {
        return inbound;
    }

    /** The failure is leaving the filters, and has yet to be given a status. */
    void failed(Throwable unanswered) {
        failure = unanswered;
    }

    /** Notes that the server has cancelled the exchange, and says whether its writes need it to go on all the same. */
    boolean goesOnAlone() {
        if (hasResponseBegun()) {
            return false;
        }
        callerLeft = true;
        Request request = inbound.budget().request();
        request.abandon();
        return request.writes().arePossible();
    }

    boolean hasCallerLeft() {
        return callerLeft;
    }

    void finish(SignalType signal) {
        if (callerLeft) {
            inbound.finish(CALLER_LEFT);
        } else if (failure != null) {
            inbound.finish(
                    failure instanceof ErrorResponse error
                            ? error.getStatusCode().value()
                            : 500);
        } else if (signal == SignalType.CANCEL && !exchange.getResponse().isCommitted()) {
            // Finishing alone would free the work that the caller left behind from its deadline.
            inbound.budget().request().abandon();
            inbound.finish(CALLER_LEFT);
        } else {
            inbound.finish(status());
        }
    }

    /** A commit action slows every response that has one, so it is added only now. */
    @Override
    public void onRetryFutile() {
        ServerHttpResponse response = exchange.getResponse();
        if (!response.isCommitted()) {
            response.beforeCommit(() -> {
                if (inbound.forbidsRetry(status())) {
                    response.getHeaders().set(DeadlineHeaders.RETRY, "no");
                }
                return Mono.empty();
            });
        }
    }

    @Override
    public String method() {
        return exchange.getRequest().getMethod().name();
    }

    @Override
    public String path() {
        return exchange.getRequest().getPath().pathWithinApplication().value();
    }

    @Override
    public @Nullable String header(String name) {
        return CallerAddresses.header(exchange.getRequest(), name);
    }

    @Override
    public boolean isInternal() {
        return CallerAddresses.areInternal(exchange.getRequest(), context);
    }

    @Override
    public @Nullable String handlerPattern() {
        return exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE) instanceof PathPattern pattern
                ? pattern.getPatternString()
                : exchange.getAttribute(Origin.PATTERN_ATTRIBUTE);
    }

    @Override
    public boolean hasResponseBegun() {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted()) {
            return true;
        }
        // WebFlux holds a stream's headers back until its first element.
        String type = response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE);
        return type != null
                && (type.startsWith(MediaType.TEXT_EVENT_STREAM_VALUE)
                        || type.startsWith(MediaType.APPLICATION_NDJSON_VALUE));
    }

    private int status() {
        HttpStatusCode status = exchange.getResponse().getStatusCode();
        return status == null ? 200 : status.value();
    }
}
