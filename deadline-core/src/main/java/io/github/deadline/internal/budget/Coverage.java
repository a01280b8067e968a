package io.github.deadline.internal.budget;

import org.jspecify.annotations.Nullable;

/**
 * How far the starter bounds one bean's waits.
 *
 * @param reason why it falls short, if it does
 * @param fix what the application can do about that
 */
public record Coverage(
        Kind kind,
        Level level,
        @Nullable String reason,
        @Nullable String fix) {

    /** What the bean is. */
    public enum Kind {
        CLIENT,
        POOL,
        EXECUTOR,
        RETRY,
        OTHER
    }

    /** How much of the promise holds. */
    public enum Level {
        /** Its waits end with the budget. */
        ENFORCED,
        /** It is covered in part. */
        PARTIAL,
        /** It forwards the budget, but its own wait is not ended. */
        HEADER_ONLY,
        /** At least one of its waits ignores the budget. */
        NOT_COVERED
    }

    public static Coverage enforced(Kind kind) {
        return new Coverage(kind, Level.ENFORCED, null, null);
    }

    public static Coverage headerOnly(String reason, String fix) {
        return new Coverage(Kind.CLIENT, Level.HEADER_ONLY, reason, fix);
    }

    public static Coverage partial(Kind kind, String reason, String fix) {
        return new Coverage(kind, Level.PARTIAL, reason, fix);
    }

    public static Coverage notCovered(Kind kind, String reason, String fix) {
        return new Coverage(kind, Level.NOT_COVERED, reason, fix);
    }
}
