package io.github.deadline.internal.policy.admission;

/**
 * How stretched turns were under one load. Where turns differ much, a round says little, so several are joined.
 *
 * @param unevenness the variance of one turn's stretch, relative to the mean
 */
record Reading(double load, double stretch, double baseline, double turns, double unevenness) {

    /** Beyond this, further turns would only make it slow to follow a change. */
    private static final double PRECISE = 0.05;

    private static final double SAME_LOAD = Math.log(1.25);
    private static final double SAME_MIX = Math.log(1.5);

    /** The standard error of its stretch, as a share of that. */
    double error() {
        return Math.sqrt(unevenness / turns);
    }

    /** Whether {@code later} is of the same load, and would make this more exact. */
    boolean gainsBy(Reading later) {
        return error() > PRECISE && Math.abs(Math.log(later.load / load)) < SAME_LOAD;
    }

    /** One route's baseline may be truer than another's, so a different mix of routes proves nothing. */
    boolean isOfSameMixAs(Reading other) {
        return Math.abs(Math.log(baseline / other.baseline)) < SAME_MIX;
    }

    Reading plus(Reading later) {
        double share = later.turns / (turns + later.turns);
        return new Reading(
                load + (later.load - load) * share,
                stretch + (later.stretch - stretch) * share,
                baseline + (later.baseline - baseline) * share,
                turns + later.turns,
                unevenness + (later.unevenness - unevenness) * share);
    }
}
