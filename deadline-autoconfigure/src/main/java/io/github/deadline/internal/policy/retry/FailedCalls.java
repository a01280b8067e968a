package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.Budget;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Leads from an exception to its call, for a retry operator that sees neither the thread's budget nor Reactor's. */
public final class FailedCalls {

    private static final List<Function<Throwable, @Nullable SentCall>> READERS = new CopyOnWriteArrayList<>();

    private FailedCalls() {}

    /** Adds one client's exceptions. Call it once, from a static initialiser. */
    public static void recognise(Function<Throwable, @Nullable SentCall> reader) {
        READERS.add(reader);
    }

    /** The veto for further attempts after {@code failure}, or null if that came from no call under a deadline. */
    public static @Nullable Retries vetoAfter(@Nullable Throwable failure) {
        SentCall call = failure == null ? null : behind(failure);
        return call != null && call.budget().isEnforced() ? Retries.after(call) : null;
    }

    /** The call that {@code failure} came from, or else the last to fail under {@code budget}. */
    static @Nullable SentCall behind(Throwable failure, @Nullable Budget budget) {
        SentCall call = behind(failure);
        return call != null || budget == null
                ? call
                : RequestCalls.of(budget.request()).lastFailure();
    }

    private static @Nullable SentCall behind(Throwable failure) {
        for (Function<Throwable, @Nullable SentCall> reader : READERS) {
            SentCall call = reader.apply(failure);
            if (call != null) {
                return call;
            }
        }
        return null;
    }
}
