package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a backlog from the turns that begin, where {@link Saturation} has to wait for some to end. Shared processors
 * end almost nothing while a surge piles up on them, and slow work ends too late to save what has come behind it.
 *
 * <p>With no queue, the turns under way are as many as the work that begins in a unit of time. A resource that has
 * become slower just as its traffic rose holds more than that too, and a limit would only harm it. So the queue must
 * also be seen: the processors are full, or turns end one by one, each later than the last. Work is measured in
 * baselines. Guarded by its gate's lock.
 */
final class Surge {

    private static final int FEWEST_TURNS = 8;

    /** How many times its usual rate the work comes at. */
    private static final double STEEP = 2;

    /** How many times the turns under way outnumber those that the work explains. */
    private static final double PILED_UP = 1.5;

    /** A resource that ends this share of the work that it gets is not yet known to fall behind. */
    private static final double KEEPING_UP = 0.7;

    /** The typical turn under way must have used this share of its allowance, so that a hiccup changes nothing. */
    private static final double NOTICEABLE = 1.0 / 16;

    private static final long LOOKS_EVERY = 10 * MILLISECOND;
    private static final long WINDOW = 1_000 * MILLISECOND;
    private static final double WINDOWS_KEPT = 8;

    private static final double FULL_PROCESSORS = 0.7;

    /** The operating system counts processor time in steps of 10 ms. */
    private static final long SHORTEST_SAMPLE = 50 * MILLISECOND;

    // A line is this many turns that each began and lasted later than the last, and by this many baselines in all.
    private static final int SHORTEST_LINE = 4;
    private static final double LEAST_RISE = 1.5;

    private final Permits permits;
    private final Lanes lanes;

    /** Null where the turns do not run on this process's processors. */
    private final @Nullable Clock processors;

    private long sampledAt;
    private long busyAtSample;
    private boolean processorsFull;

    private int line;
    private double rise;
    private long lastBegan;
    private long lastTook;

    private long windowStart;
    private double usualRate;
    private double windows;
    private long lookedAt;

    Surge(Permits permits, Lanes lanes, @Nullable Clock processors, long now) {
        this.processors = processors;
        this.sampledAt = now - WINDOW;
        this.lanes = lanes;
        this.permits = permits;
        this.windowStart = now;
        this.lookedAt = now;
    }

    /** Call it for each turn that is asked for, whether or not there is a limit. */
    void asked(long now) {
        long elapsed = now - windowStart;
        if (elapsed >= WINDOW) {
            windows = Math.min(windows + (double) elapsed / WINDOW, WINDOWS_KEPT);
            double gain = Math.min(1, elapsed / (windows * WINDOW));
            // Turns are counted and weighed apart, so that a baseline that grows does not pass for more work.
            usualRate = 0;
            for (Lane lane : lanes.all()) {
                lane.usualTurns += ((double) lane.newTurns / elapsed - lane.usualTurns) * gain;
                lane.newTurns = 0;
                usualRate += lane.usualTurns * lane.baseline.nanos();
            }
            windowStart = now;
        }
    }

    /** One server that takes turns in order adds at most a baseline to each one's time. */
    void served(Ticket turn, long took) {
        double step = (double) (took - lastTook) / Math.max(1, turn.baseline);
        boolean inLine = turn.grantedAt - lastBegan > 0 && step > 0 && step < LEAST_RISE;
        line = inLine ? line + 1 : 1;
        rise = inLine ? rise + step : 0;
        lastBegan = turn.grantedAt;
        lastTook = took;
    }

    /** How many times the turns under way outnumber those that the work explains, or 0 if there is no such backlog. */
    double backlog(long now) {
        double least = Math.max(FEWEST_TURNS, STEEP * PILED_UP * usualRate);
        if (windows == 0 || permits.load() < least / 2 || now - lookedAt < LOOKS_EVERY) {
            return 0;
        }
        lookedAt = now;
        sampleProcessors(now);
        boolean queueSeen = processorsFull || (line >= SHORTEST_LINE && rise >= LEAST_RISE);
        return queueSeen && permits.load() >= least ? pileUp(now) : 0;
    }

    boolean areProcessorsFull() {
        return processorsFull;
    }

    void sampleProcessors(long now) {
        long elapsed = now - sampledAt;
        if (processors != null && elapsed >= SHORTEST_SAMPLE) {
            long busy = processors.busyNanos();
            processorsFull = elapsed < WINDOW && busy - busyAtSample >= FULL_PROCESSORS * elapsed;
            busyAtSample = busy;
            sampledAt = now;
        }
    }

    private double pileUp(long now) {
        List<Ticket> turns = permits.busyHere(now);
        if (turns.size() < FEWEST_TURNS) {
            return 0;
        }
        Ticket typical = turns.get(turns.size() / 2);
        long age = now - typical.grantedAt;
        if (age < NOTICEABLE * typical.claim.allowance() || typical.visit.lane.baseline.nanos() == 0) {
            return 0;
        }
        double begun = permits.workBegun() - typical.workBegunBefore;
        double served = permits.workServed() - typical.workServedBefore;
        double rate = begun / age;
        double load = turns.stream().mapToDouble(turn -> turn.share).sum();
        boolean steep = isFarAbove(begun / typical.baseline, usualRate * age / typical.baseline, STEEP);
        return steep && isFarAbove(load, rate, PILED_UP) && served < KEEPING_UP * begun ? load / rate : 0;
    }

    /** Arrivals vary by the square root of their number. */
    private static boolean isFarAbove(double count, double expected, double times) {
        return count >= times * expected + 2 * Math.sqrt(expected);
    }
}
