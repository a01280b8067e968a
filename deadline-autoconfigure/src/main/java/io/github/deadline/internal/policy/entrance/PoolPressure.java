package io.github.deadline.internal.policy.entrance;

import io.github.deadline.internal.time.Nanos;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells a ramp whether waits for connections have grown. Each interval is compared with the ramp's best, not with the
 * one before: a queue that has settled at a new height is still a sign that the pool is full.
 */
final class PoolPressure {

    private static final double TOLERATED_FACTOR = 1.25;
    private static final long TOLERATED_NANOS = 2 * Nanos.MILLISECOND;

    /** Failures are watched too, since early refusals keep the wait itself short. */
    private static final double TOLERATED_FAILURE_SHARE = 0.01;

    private final Map<String, Pool> pools = new HashMap<>();
    private boolean firstInterval = true;

    synchronized void record(String pool, long waitNanos, boolean failed) {
        pools.computeIfAbsent(pool, name -> new Pool(firstInterval)).record(waitNanos, failed);
    }

    /** Judges the interval since the last call, and starts the next. The first only sets the standard. */
    synchronized boolean hasRisen() {
        firstInterval = false;
        boolean risen = false;
        for (Pool pool : pools.values()) {
            risen |= pool.endInterval();
        }
        return risen;
    }

    private static final class Pool {

        private double bestWait;
        private double bestFailureShare;
        private long waits;
        private long failures;
        private double totalNanos;

        /** A pool that nobody used in the first interval had no wait in it. */
        Pool(boolean firstInterval) {
            bestWait = firstInterval ? Double.POSITIVE_INFINITY : 0;
            bestFailureShare = bestWait;
        }

        void record(long waitNanos, boolean failed) {
            waits++;
            failures += failed ? 1 : 0;
            totalNanos += (double) waitNanos;
        }

        boolean endInterval() {
            if (waits == 0) {
                return false;
            }
            double wait = totalNanos / (double) waits;
            double failureShare = (double) failures / (double) waits;
            waits = 0;
            failures = 0;
            totalNanos = 0;
            bestWait = Math.min(bestWait, wait);
            bestFailureShare = Math.min(bestFailureShare, failureShare);
            return wait > bestWait * TOLERATED_FACTOR + TOLERATED_NANOS
                    || failureShare > bestFailureShare + TOLERATED_FAILURE_SHARE;
        }
    }
}
