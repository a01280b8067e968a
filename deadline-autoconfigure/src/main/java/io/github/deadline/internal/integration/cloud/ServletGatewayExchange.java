package io.github.deadline.internal.integration.cloud;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.policy.outbound.Replies;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.http.RequestAttributes;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.server.mvc.common.MvcUtils;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.cloud.gateway.server.mvc.filter.HttpHeadersFilter.RequestHttpHeadersFilter;
import org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/**
 * The MVC gateway's exchange. Its {@link RestClient} is bounded like any other; this marks its calls as proxied, and
 * applies the veto to a route's retry filter, which has no hook and shows only by sending the same request again.
 */
public final class ServletGatewayExchange extends RestClientProxyExchange {

    private static final String FAILURE = Failure.class.getName();

    private final RestClientProxyExchange stock;

    /** It extends the stock class only so that it can be injected as one. {@code stock} does all the sending. */
    ServletGatewayExchange(RestClientProxyExchange stock, GatewayMvcProperties properties) {
        super(
                RestClient.builder()
                        .requestFactory(new SimpleClientHttpRequestFactory())
                        .build(),
                properties);
        this.stock = stock;
    }

    @Override
    public ServerResponse exchange(Request request) {
        // Taken, so that a fallback route does not inherit it.
        Object service = request.getServerRequest().attributes().remove(Outbound.SERVICE_ID);
        Map<String, Object> marks = service == null
                ? Map.of(Outbound.PROXIED, true)
                : Map.of(Outbound.PROXIED, true, Outbound.SERVICE_ID, service);
        Retries first = Retries.enclosing();
        return new RequestAttributes(request.getUri(), marks)
                .during(() -> first != null ? attempt(request, first) : stock.exchange(request));
    }

    private ServerResponse attempt(Request request, Retries first) {
        HttpServletRequest inbound = request.getServerRequest().servletRequest();
        Target target = Target.of(request);
        Retries retries = inbound.getAttribute(FAILURE) instanceof Failure last && last.target.equals(target)
                ? last.retry()
                : first;
        inbound.removeAttribute(FAILURE);
        try (DeadlineScope scope = retries.enter()) {
            ServerResponse reply = stock.exchange(request);
            if (reply.statusCode().isError()) {
                inbound.setAttribute(FAILURE, new Failure(target, retries, errorFor(reply)));
            }
            return reply;
        } catch (RuntimeException error) {
            inbound.setAttribute(FAILURE, new Failure(target, retries, error));
            throw error;
        }
    }

    /** The retry filter closes a reply before it tries again, so only the status can still be passed on. */
    private static RuntimeException errorFor(ServerResponse reply) {
        RuntimeException expiry = Replies.expiry(reply.statusCode().value(), reply.headers()::getFirst);
        return expiry != null ? expiry : new ResponseStatusException(reply.statusCode());
    }

    /** What stays the same across a route's attempts. The host does not, under a load balancer. */
    private record Target(@Nullable Object route, String path) {

        static Target of(Request request) {
            return new Target(
                    request.getServerRequest().attributes().get(MvcUtils.GATEWAY_ROUTE_ID_ATTR),
                    Objects.toString(request.getUri().getRawPath()));
        }
    }

    private static final class Failure {

        private final Target target;
        private final Retries retries;
        private final RuntimeException error;
        private boolean vetoed;

        Failure(Target target, Retries retries, RuntimeException error) {
            this.target = target;
            this.retries = retries;
            this.error = error;
        }

        /** The filter may take the error for one more reason to retry, so a veto is remembered. */
        Retries retry() {
            vetoed = vetoed || !retries.permit(0);
            if (vetoed) {
                throw error;
            }
            return retries;
        }
    }

    /** Removes the caller's deadline headers, whichever exchange or WebSocket handler sends the request. */
    public static final class Headers implements RequestHttpHeadersFilter, Ordered {

        private final CallerHeaders callers;

        public Headers(CallerHeaders callers) {
            this.callers = callers;
        }

        @Override
        public int getOrder() {
            return LOWEST_PRECEDENCE;
        }

        @Override
        public HttpHeaders apply(HttpHeaders headers, ServerRequest request) {
            return callers.strip(headers);
        }
    }
}
