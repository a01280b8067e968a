package io.github.deadline.internal.budget;

import org.jspecify.annotations.Nullable;

/** What started a piece of work: an inbound request or a job. Any thread may ask, until the work has finished. */
@FunctionalInterface
public interface Origin {

    Origin BACKGROUND = () -> "background";

    /** A name from a bounded set, such as {@code GET /orders/{id}}. Null until a handler has been chosen. */
    @Nullable
    String route();

    /** What {@link #route()} would have been, for work that is turned away before a handler is chosen. */
    default @Nullable String expectedRoute() {
        return null;
    }

    /** The name of the configured route that matched, if one did. */
    default @Nullable String configuredRoute() {
        return null;
    }

    /** Whether the work promises to change nothing, as a GET does. */
    default boolean isSafe() {
        return false;
    }

    default Protection protection() {
        return Protection.GUESSED;
    }

    /** Whether the caller sent {@code Deadline-Finish}. */
    default boolean isToldToFinish() {
        return false;
    }

    /** Whether a caller's header made the budget shorter than the configured one, or is all that there is. */
    default boolean isBudgetFromCaller() {
        return false;
    }

    /** Runs as each write begins, for work that another request has started. */
    default @Nullable Runnable onWrite() {
        return null;
    }

    /** The request's share of whatever is contended. */
    default int weight() {
        return 1;
    }

    /** Whether the caller has had an earlier call of the same request served here, which a refusal would waste. */
    default boolean isResumed() {
        return false;
    }

    /** How long the request waited for a thread of this process. */
    default long containerWaitNanos() {
        return 0;
    }

    /** The caller's {@code Deadline-Attempt}: 2 or more when this request, or one above it, is a retry. */
    default int attempt() {
        return 1;
    }

    /** Whether the first bytes of a response are on their way to the caller. */
    default boolean hasResponseBegun() {
        return false;
    }

    /** The id of the trace that the work belongs to, or null without tracing. */
    default @Nullable String traceId() {
        return null;
    }

    /** What handles the work, such as a controller's method, once it has been chosen. */
    default @Nullable Object handler() {
        return null;
    }

    /** Told once, when {@link RequestState#markRetryFutile()} is first called. */
    default void onRetryFutile() {}
}
