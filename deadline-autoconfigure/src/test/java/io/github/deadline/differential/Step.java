package io.github.deadline.differential;

import io.github.deadline.differential.Operation.Effect;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statement of a handler. Its id is unique in the run, and is the mark that it leaves if it writes. {@code then}
 * is the clean-up of a {@code try}, or what the handler does between starting a task and joining it.
 */
record Step(int id, Kind kind, int millis, List<Step> body, List<Step> then, Operation operation) {

    Step(int id, Kind kind, int millis, List<Step> body, List<Step> then) {
        this(id, kind, millis, body, then, null);
    }

    enum Kind {
        READ,
        CACHED_READ,
        INSERT,
        WRITING_FUNCTION,
        PAYMENT,
        /** The payment service charges nothing and answers 502. */
        DECLINED_PAYMENT,
        SOCKET_WRITE,
        /** A POST to the second service, which carries out the body. */
        CALL,
        /** The only kind that has an {@link Operation}. */
        CLIENT,

        TRANSACTION,
        NEW_TRANSACTION,
        AFTER_COMMIT,
        AFTER_ROLLBACK,
        /** Runs its body on one connection, in auto-commit. */
        CONNECTION,

        LOCK,
        SETTING,
        SETTING_BY_QUERY,
        TEMPORARY_TABLE,

        EXECUTOR_JOINED,
        EXECUTOR_SUBMITTED,
        EXECUTOR_UNJOINED,
        VOID_ASYNC,
        RUN_ASYNC_JOINED,
        RUN_ASYNC_UNJOINED,

        SWALLOW,
        CATCH_AND_RETHROW,
        FINALLY
    }

    /** This step and all that it holds. */
    Stream<Step> all() {
        return Stream.concat(Stream.of(this), Stream.concat(all(body), all(then)));
    }

    static Stream<Step> all(List<Step> steps) {
        return steps.stream().flatMap(Step::all);
    }

    /** The marks that {@code steps} can leave. */
    static List<Integer> marks(List<Step> steps) {
        return all(steps).filter(Step::writes).map(Step::id).toList();
    }

    private boolean writes() {
        return switch (kind) {
            case INSERT, WRITING_FUNCTION, PAYMENT, SOCKET_WRITE -> true;
            default -> is(Effect.WRITE) || is(Effect.JOINED_WRITE) || is(Effect.TRANSACTION);
        };
    }

    boolean is(Effect effect) {
        return kind == Kind.CLIENT && operation.effect() == effect;
    }

    String name() {
        return (kind == Kind.CLIENT ? operation : kind).toString().toLowerCase(Locale.ROOT);
    }

    static String describe(List<Step> steps) {
        return steps.stream().map(Step::toString).collect(Collectors.joining("; ", "{ ", " }"));
    }

    @Override
    public String toString() {
        String second = switch (kind) {
            case SWALLOW, CATCH_AND_RETHROW, FINALLY -> " clean-up ";
            default -> " meanwhile ";
        };
        return name() + "#" + id
                + (millis == 0 ? "" : "(" + millis + " ms)")
                + (body.isEmpty() ? "" : " " + describe(body))
                + (then.isEmpty() ? "" : second + describe(then));
    }
}
