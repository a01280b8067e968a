package io.github.deadline.sample.demo.rig;

/**
 * One request as its customer saw it. Times are microseconds since the epoch, as on spans.
 *
 * @param start when it was meant to be sent, so that a late load generator cannot hide a wait
 * @param end when the reply came or the customer hung up
 * @param status {@link #NO_REPLY} if the customer hung up, or the connection failed
 */
public record Visit(String traceId, long start, long end, long budgetMillis, int status, String body) {

    public static final int NO_REPLY = 0;

    public double waitedMillis() {
        return (end - start) / 1000.0;
    }

    public long deadline() {
        return start + budgetMillis * 1000;
    }

    public boolean succeeded() {
        return status / 100 == 2;
    }

    /** Whether it counts towards goodput. */
    public boolean succeededInTime() {
        return succeeded() && end <= deadline();
    }
}
