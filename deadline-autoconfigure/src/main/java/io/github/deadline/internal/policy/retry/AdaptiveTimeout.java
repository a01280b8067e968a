package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.AdaptiveTimeoutProperties;

/**
 * A timeout for each attempt, learnt from the attempts that succeeded.
 *
 * <p>A timeout only says that the latency was longer, so it is no sample and never raises the limit. To tell a slower
 * dependency from a dead one, a timeout lets one attempt run to the ceiling. If that probe succeeds, the limit follows.
 */
public final class AdaptiveTimeout {

    /** Until there are this many samples, attempts get the ceiling. */
    private static final int FEWEST_SAMPLES = 20;

    /** Sorting the window for every call would cost more than it tells. */
    private static final int SAMPLES_PER_SORT = 10;

    /** After a probe fails, the next waits this many times as long as it took. */
    private static final int PAUSE_AFTER_PROBE = 4;

    /** Steady latency has next to no deviation, which would leave no room at all. */
    private static final double LEAST_HEADROOM = 1.25;

    private final AdaptiveTimeoutProperties settings;
    private final long floor;
    private final long ceiling;
    private final Latencies latencies = new Latencies();

    private double smoothed;
    private double deviation;
    private long percentile;

    /** What the last probe needed. It holds until the window has caught up, at {@link #provenUntil} samples. */
    private long proven;

    private long provenUntil;
    /** How many further successes under a caller's shorter budget are not taken as samples. */
    private int distrusted;

    private boolean timedOut;
    private long lastProbeAt;
    private long probePause;

    /** The timeout of one attempt that began at {@code startNanos}. */
    public record Grant(long nanos, long startNanos, boolean probe) {}

    /** {@code fixedNanos} is the dependency's own timeout, which stays the most that an attempt gets. */
    public AdaptiveTimeout(AdaptiveTimeoutProperties settings, long fixedNanos) {
        this.settings = settings;
        this.ceiling = Math.min(Nanos.of(settings.ceiling()), fixedNanos);
        this.floor = Math.min(Nanos.of(settings.floor()), ceiling);
    }

    /** An attempt that a caller's header leaves only {@code callersNanos} is no probe, unless that could prove much. */
    public synchronized Grant grant(long now, long callersNanos) {
        if (timedOut
                && callersNanos >= Math.min(ceiling, 2 * current())
                && (probePause == 0 || now - lastProbeAt >= probePause)) {
            timedOut = false;
            lastProbeAt = now;
            probePause = (1 + PAUSE_AFTER_PROBE) * ceiling;
            return new Grant(ceiling, now, true);
        }
        return new Grant(current(), now, false);
    }

    /** The attempt was limited {@code byCaller} if a caller's header left it less than its timeout. */
    public synchronized void succeeded(Grant grant, long now, boolean byCaller) {
        // An attempt can outlast its timeout only when this process stood still.
        long nanos = Math.min(now - grant.startNanos(), grant.nanos());
        if (grant.probe()) {
            timedOut = false;
            probePause = 0;
            proven = Math.max(proven, (long) (nanos * LEAST_HEADROOM));
            provenUntil = latencies.count() + Latencies.WINDOW;
        }
        if (byCaller && distrusted > 0) {
            distrusted--;
        } else {
            sample(nanos);
        }
    }

    /** A caller's budget ended an attempt. Only the quicker calls succeed under such budgets, so they mislead. */
    public synchronized void endedByCaller() {
        distrusted = Latencies.WINDOW;
    }

    /** The attempt told nothing of the latency, except that it was longer if it {@code ranOutOfTime}. */
    public synchronized void failed(Grant grant, long now, boolean ranOutOfTime) {
        timedOut |= ranOutOfTime;
        if (grant.probe()) {
            probePause = (1 + PAUSE_AFTER_PROBE) * (now - grant.startNanos());
        }
    }

    private void sample(long nanos) {
        latencies.record(nanos);
        long count = latencies.count();
        if (count >= provenUntil) {
            proven = 0;
        }
        if (count % SAMPLES_PER_SORT == 0) {
            percentile = latencies.percentile(settings.percentile());
        }
        // The gains of TCP's retransmission timer.
        double error = count == 1 ? 0 : nanos - smoothed;
        smoothed = count == 1 ? nanos : smoothed + error / 8;
        deviation += (Math.abs(error) - deviation) / 4;
    }

    private long current() {
        if (latencies.count() < FEWEST_SAMPLES) {
            return ceiling;
        }
        double estimate = switch (settings.method()) {
            case PERCENTILE -> percentile * settings.factor();
            case DEVIATION -> Math.max(smoothed + 4 * deviation, smoothed * LEAST_HEADROOM);
        };
        return Math.min(ceiling, Math.max(floor, Math.max(proven, (long) estimate)));
    }
}
