package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** What a request has done past its deadline, and whether it has been stopped there. */
final class Lateness {

    /** How long a step may take, whatever the deadline, before it counts as stuck. */
    static final long ALLOWANCE = 250 * MILLISECOND;

    /** The sum of the allowances for reads, before a stop and again in the clean-up after it. */
    private static final long ALL_ALLOWANCES = 2_000 * MILLISECOND;

    /** Code that is refused this often, and for longer than all allowances, is a loop that will never give up. */
    private static final int MOST_REFUSALS = 20;

    private volatile boolean metExpiry;
    private volatile boolean stopped;
    private volatile boolean insisted;
    private volatile long used;
    private volatile @Nullable FinishReason reason;
    private volatile boolean hasTimeLimiter;
    private volatile long answeredAfter = Nanos.UNLIMITED;
    private long stoppedAt;
    private int refusals;
    private long explainedUntil;
    private long longestExplained;

    /** The deadline has ended a step, here or in a callee. What follows is clean-up. */
    synchronized void stop(long now) {
        if (!stopped) {
            stoppedAt = now;
            used = 0;
            stopped = true;
        } else if (++refusals >= MOST_REFUSALS && now - stoppedAt >= ALL_ALLOWANCES) {
            insisted = true;
        }
    }

    /** Something has expired or been refused, here or in a callee, perhaps with time left. */
    void metExpiry() {
        metExpiry = true;
    }

    boolean hasMetExpiry() {
        return metExpiry;
    }

    boolean isStopped() {
        return stopped;
    }

    boolean hasInsisted() {
        return insisted;
    }

    void usesTimeLimiter() {
        hasTimeLimiter = true;
    }

    boolean hasTimeLimiter() {
        return hasTimeLimiter;
    }

    /** The request was answered {@code nanos} after its arrival. */
    void answered(long nanos) {
        answeredAfter = nanos;
    }

    /** A time limiter's {@code deadline} must not end the background work of a request that was answered before it. */
    long limiterInForce(long deadline) {
        return answeredAfter < deadline ? Nanos.UNLIMITED : deadline;
    }

    /** The allowance of the next read, which runs out so that endless reading ends. */
    long readAllowance() {
        return used < ALL_ALLOWANCES ? ALLOWANCE : 0;
    }

    /** A step ran for {@code nanos} past the deadline. A clean-up must not lose its reads to any other wait. */
    synchronized void use(long nanos, boolean readOfCleanUp) {
        if (!stopped || readOfCleanUp) {
            used += nanos;
        }
    }

    /** Gives the reason why the request has gone on until {@code lateNanos} past its deadline. */
    synchronized void explain(long lateNanos, FinishReason why) {
        if (lateNanos - explainedUntil > longestExplained) {
            longestExplained = lateNanos - explainedUntil;
            reason = why;
        }
        explainedUntil = Math.max(explainedUntil, lateNanos);
    }

    /** The reason behind the longest stretch past the deadline. */
    @Nullable
    FinishReason reason() {
        return reason;
    }
}
