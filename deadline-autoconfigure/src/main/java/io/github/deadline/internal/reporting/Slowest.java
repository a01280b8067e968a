package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Delay;
import io.github.deadline.internal.budget.RequestState;
import org.jspecify.annotations.Nullable;

/**
 * The part of a request that is to blame for its time.
 *
 * @param steps how many statements, calls or borrows of that kind there were
 * @param step the statement's shape, the call, or the pool or executor that was waited for
 * @param frame the application's code that waited
 * @param failure the latest error of a call to the same dependency
 */
public record Slowest(
        String phase,
        @Nullable String dependency,
        int steps,
        @Nullable String step,
        @Nullable String frame,
        @Nullable String failure) {

    /** What the request's latest expiry blames, or without one, the largest part of its time. */
    static Slowest of(RequestState request, @Nullable Object handler, ApplicationFrames frames) {
        DeadlineExceededException expiry = request.lastExpiry();
        return of(expiry != null ? request.timeSpent().causeOf(expiry) : request.longestDelay(), handler, frames);
    }

    static Slowest of(Delay delay, @Nullable Object handler, ApplicationFrames frames) {
        // A request that waited at the door has not been near its handler.
        String frame = delay.phase() == Phase.ARRIVAL ? null : frames.find(delay.site(), handler);
        return new Slowest(
                delay.phaseName(), delay.dependency(), delay.steps(), delay.subject(), frame, delay.failure());
    }

    /** Such as {@code http stock [GET /items/?] at com.example.Shop.show(Shop.java:12)}. */
    String inWords() {
        return phase
                + (dependency == null ? "" : " " + dependency)
                + (step == null ? "" : " [" + step + "]")
                + (frame == null ? "" : " at " + frame)
                + (steps > 1 ? ", one of " + steps + " steps" : "")
                + (failure == null ? "" : ", after " + failure);
    }
}
