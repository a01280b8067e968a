package io.github.deadline.internal.policy.admission;

/**
 * The requests of one route that have passed the door and are expected at a resource. A handler may take a while to get
 * there, so the queue alone would tell the door of an overload too late.
 */
final class Forecast {

    private static final double GAIN = 1.0 / 16;

    /** From the door until the resource, or until the end of a request that never came. */
    private final Estimate lead = new Estimate();

    private double comingShare = 1;
    private int expected;

    void expect() {
        expected++;
    }

    /** An expected request has come or ended, {@code nanos} after it passed the door. */
    void settle(long nanos, boolean came) {
        expected--;
        lead.add(nanos, true);
        comingShare += ((came ? 1 : 0) - comingShare) * GAIN;
    }

    long leadNanos() {
        return lead.nanos();
    }

    /** How many turns the expected requests will ask for. */
    double turns() {
        return expected * comingShare;
    }
}
