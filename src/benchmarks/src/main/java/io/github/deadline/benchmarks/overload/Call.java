package io.github.deadline.benchmarks.overload;

/**
 * One request of a schedule.
 *
 * @param at seconds from the start
 * @param route {@link #NO_DATABASE}, or the number of a route that uses the pool
 * @param millis its time at the scarce thing
 */
record Call(double at, String path, int route, Work work, int millis, int budgetMillis) {

    static final int NO_DATABASE = -1;

    static Call withoutDatabase(double at, String path) {
        return new Call(at, path, NO_DATABASE, Work.HEALTHY, 0, 1000);
    }

    /**
     * How it ended for its caller.
     *
     * @param millis since its last attempt was due to be sent
     * @param endedAt seconds from the start
     */
    record Reply(Call call, Outcome outcome, double millis, double endedAt) {

        boolean isGood() {
            return outcome == Outcome.ANSWERED;
        }
    }

    enum Outcome {
        ANSWERED,
        REFUSED,
        /** The caller left when its budget ran out. */
        ABANDONED
    }
}
