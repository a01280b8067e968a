package io.github.deadline.internal.policy.retry;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.properties.BreakerProperties;
import io.github.deadline.properties.RetryProperties;
import org.jspecify.annotations.Nullable;

/** The retry, concurrency limit and breaker that the settings give one dependency. */
public interface Guard {

    /**
     * Lets an attempt through.
     *
     * @throws DeadlineExceededException if the limit is reached or the breaker is open
     */
    Pass enter(Step attempt);

    /** Starts the retry of one call. Only for a guard whose settings have one. */
    BackOff retry(Retries veto);

    /** An attempt's place within the limit and its permission from the breaker. */
    @FunctionalInterface
    interface Pass {

        /** Gives both back. Call it once. */
        void leave(Verdict verdict, long nanos);
    }

    /** What an attempt says of the dependency. */
    enum Verdict {
        HEALTHY,
        FAILING,
        /** It outlasted the dependency's own timeout, which no caller chose. */
        TIMED_OUT,
        /** It outlasted the budget, which counts against the dependency only as {@link FailureClassifier} says. */
        OUT_OF_TIME,
        /** It was dropped with most of its time left, as when the request's caller hangs up. */
        ABANDONED
    }

    /** The waits between the attempts of one call. */
    @FunctionalInterface
    interface BackOff {

        /** The milliseconds to wait after a failure, at least {@code askedMillis}. Negative for no further attempt. */
        long afterFailure(long askedMillis);
    }

    /** The parts that are switched on. */
    record Settings(
            @Nullable RetryProperties retry,
            @Nullable Integer maxConcurrent,
            @Nullable BreakerProperties breaker) {

        public boolean isEmpty() {
            return retry == null && maxConcurrent == null && breaker == null;
        }
    }

    /** Builds guards from a library that the application may not have. */
    @FunctionalInterface
    interface Factory {

        Factory MISSING = (dependency, settings) -> {
            throw new IllegalStateException("'retry', 'max-concurrent' and 'breaker' under 'deadline.dependencies' need"
                    + " resilience4j-retry, resilience4j-bulkhead and resilience4j-circuitbreaker on the class path");
        };

        Guard create(String dependency, Settings settings);
    }
}
