package io.github.deadline.internal.budget;

import java.util.Locale;

/** Why a request may go on past its deadline, and what would let the starter stop it sooner. */
public enum FinishReason {
    WROTE("it had written, or was writing", "deadline.write-grace"),
    UNKNOWN_OUTCOME("a write's outcome was unknown", "deadline.write-grace, or read-only on the dependency"),
    UNWRAPPED_JDBC("it used JDBC past the starter's wrappers", "deadline.write-grace"),
    SQL_ROUTINE("it ran SQL that may write", "deadline.write-grace, or declare the routine read-only"),
    NO_ROLLBACK("it wrote to a table that cannot roll back", "deadline.write-grace"),
    PROTECTED("its route is protected", "remove protected: true from the route"),
    CALLER("its caller sent Deadline-Finish", "deadline.write-grace in the caller"),
    UNFOLLOWED_THREAD("it may have handed work to a thread that is not followed", "protected: false on the route"),
    UNSEEN_TIME("its handler waited where the starter cannot see", "protected: false on the route"),
    UNCOVERED_CLIENT("the application has a client that can write unseen", "protected: false on the route"),
    SHARED_WORK("it did work that serves every request", "@WithDeadline on that work"),
    CLEAN_UP("it cleaned up after an expiry", "Deadlines.protect around the clean-up"),
    INSISTED("it went on repeating a refused step", "a limit on that loop"),
    LATE_NOT_STUCK(
            "an unsafe request or a write is not stopped for being late", "Deadlines.check() where it is safe to stop"),
    OWN_CODE(
            "its own code, or a client that is not covered, took the time",
            "Deadlines.check() in long work, or a timeout on that client"),
    NOTHING_TO_CUT("earlier waits took most of its budget, and none was left to cut", "a shorter slowest wait"),
    OBSERVED("its budget is only observed", "mode: enforce, here or in the caller");

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final String explanation;
    private final String remedy;

    FinishReason(String explanation, String remedy) {
        this.explanation = explanation;
        this.remedy = remedy;
    }

    /** The name used in tags and reports. */
    public String label() {
        return label;
    }

    public String explanation() {
        return explanation;
    }

    /** The setting or call that would tighten such a request. */
    public String remedy() {
        return remedy;
    }
}
