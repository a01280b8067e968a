package io.github.deadline.sample.demo;

import java.util.List;

/**
 * What the reports must say of one fault.
 *
 * @param outcomes a pattern for the outcomes that its requests may have
 * @param phases a pattern for the phases that they may be put down to
 * @param words what one line of the log, and one entry of {@code recent}, must hold
 * @param verdicts a pattern for the pool's verdict: its cause, a colon and its explanation
 * @param alert a pattern for an alert that must fire
 * @param otherAlerts a pattern for those that may fire beside it
 */
record Cause(String outcomes, String phases, List<String> words, String verdicts, String alert, String otherAlerts) {

    static final String STOPPED = "timed-out-queued|timed-out-running|shed";

    static final String LOSING = "RequestsTimingOut|RequestsShed";

    /** A machine that is busy with something else may leave the verdict unknown. */
    static final String NOT_THE_POOL = "healthy: .*|unknown: .*";
}
