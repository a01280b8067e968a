package io.github.deadline.properties;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code deadline.dependencies.<name>}. What is unset comes from the entry {@code default}.
 *
 * @param hosts Hosts of the dependency, each with or without a port. Its name counts as a host and as a service id.
 * @param share Part of the remaining budget that a call may use, above 0 and up to 1. All of it by default.
 * @param timeout Limit on each attempt. It holds with no deadline too, and gets no write grace.
 * @param minBudget With less than this left, a call is not sent.
 * @param propagate Whether to send the budget in a header, as by default. Calls end with the budget either way.
 * @param readOnly Calls that change nothing, POSTs included: true for all, or a list of path patterns.
 * @param mode Whether calls to it are cut or only observed, whatever the mode of the calling route.
 * @param streaming Whether the budget ends at the response's headers, so that the body may take any time.
 * @param format Header in which the budget is sent. Deadline-Remaining-Ms by default.
 * @param header Name of the header for the formats 'epoch-millis' and 'rfc-3339', which have none of their own.
 * @param retryBudget Retries that the dependency may get, as a part of its calls. 0.1 by default.
 * @param retriesPerRequest Retries that one request may make, beside that part of its own calls. 5 by default.
 * @param idempotencyKeys Whether it honours Idempotency-Key, so that writes without one are given one and retried.
 * @param quoteKeys Whether those keys are sent in quotes, as the IETF draft asks. Bare by default.
 * @param retry A retry for idempotent calls. None by default.
 * @param maxConcurrent Most calls in flight. Further ones are refused at once. No limit by default.
 * @param breaker A circuit breaker. None by default.
 * @param adaptiveTimeout A timeout for each attempt that follows the dependency's latency. None by default.
 */
public record DependencyProperties(
        @Nullable List<String> hosts,
        @Nullable Double share,
        @Nullable Duration timeout,
        @Nullable Duration minBudget,
        @Nullable Boolean propagate,
        @Nullable List<String> readOnly,
        DeadlineProperties.@Nullable Mode mode,
        @Nullable Boolean streaming,
        @Nullable HeaderFormat format,
        @Nullable String header,
        @Nullable Double retryBudget,
        @Nullable Integer retriesPerRequest,
        @Nullable Boolean idempotencyKeys,
        @Nullable Boolean quoteKeys,
        @Nullable RetryProperties retry,
        @Nullable Integer maxConcurrent,
        @Nullable BreakerProperties breaker,
        @Nullable AdaptiveTimeoutProperties adaptiveTimeout) {

    public DependencyProperties {
        Require.that(share == null || (share > 0 && share <= 1), "share", "must be above 0 and at most 1", share);
        Require.positive("timeout", timeout);
        Require.notNegative("min-budget", minBudget);
        Require.atLeast(0, "retry-budget", retryBudget);
        Require.atLeast(0, "retries-per-request", retriesPerRequest);
        Require.atLeast(1, "max-concurrent", maxConcurrent);
        readOnly = readOnly == null ? null : ReadOnlyCalls.of(readOnly).setting();
        header = Require.headerName("header", header);
    }
}
