package io.github.deadline.internal.integration.cloud;

import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Nanos;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.factory.RetryGatewayFilterFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The WebFlux gateway's {@code Retry} filter, under the veto. The caller gets the last reply or error as it was. */
public final class ReactiveGatewayRetry extends RetryGatewayFilterFactory {

    @Override
    public String name() {
        return "Retry";
    }

    @Override
    public GatewayFilter apply(RetryConfig config) {
        return new Vetoed(super.apply(config), config);
    }

    /** The stock filter has no hook at its decision, so this foresees it from the same settings. */
    private record Vetoed(GatewayFilter retry, RetryConfig config) implements GatewayFilter {

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            return Mono.deferContextual(context -> {
                Retries retries = Retries.enclosing(ReactiveBudgets.find(context));
                if (retries == null
                        || !config.getMethods().contains(exchange.getRequest().getMethod())) {
                    return retry.filter(exchange, chain);
                }
                return retry.filter(
                        exchange,
                        attempt -> chain.filter(attempt)
                                .contextWrite(inner -> ReactiveBudgets.with(inner, retries.budget()))
                                .doOnSuccess(replied -> judge(exchange, retries, hasRetryableStatus(exchange)))
                                .doOnError(failure -> judge(exchange, retries, isRetryable(failure))));
            });
        }

        private void judge(ServerWebExchange exchange, Retries retries, boolean retryable) {
            if (!retryable) {
                return;
            }
            int made = exchange.getAttributeOrDefault(RETRY_ITERATION_KEY, -1) + 1;
            if (made >= config.getRetries()) {
                retries.exhausted();
            } else if (!retries.permit(backOffNanos(made))) {
                // The stock filter takes this for having used up its attempts.
                exchange.getAttributes().put(RETRY_ITERATION_KEY, config.getRetries());
            }
        }

        private boolean hasRetryableStatus(ServerWebExchange exchange) {
            return exchange.getResponse().getStatusCode() instanceof HttpStatus status
                    && (config.getStatuses().contains(status)
                            || config.getSeries().contains(status.series()));
        }

        private boolean isRetryable(Throwable failure) {
            return config.getExceptions().stream()
                    .anyMatch(type -> type.isInstance(failure) || type.isInstance(failure.getCause()));
        }

        /** Before jitter. */
        private long backOffNanos(int retriesMade) {
            BackoffConfig backOff = config.getBackoff();
            if (backOff == null) {
                return 0;
            }
            double nanos = Nanos.of(backOff.getFirstBackoff()) * Math.pow(backOff.getFactor(), retriesMade);
            return Math.min((long) nanos, Nanos.of(backOff.getMaxBackoff()));
        }

        /** The gateway's endpoint lists a route's filters by this. */
        @Override
        public String toString() {
            return retry.toString();
        }
    }
}
