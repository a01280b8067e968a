package io.github.deadline.internal.policy.retry;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.budget.FailureReaders;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Leads from an exception to its call, for a retry operator that sees neither the thread's budget nor Reactor's. */
public final class FailedCalls {

    /** Weak both ways: a call leads to its request, which may hold the exception. */
    private static final Map<Throwable, WeakReference<SentCall>> UNANSWERED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private FailedCalls() {}

    /** A reader whose exceptions lead to their calls too. */
    public interface Reader extends FailureReader {

        @Nullable
        SentCall call(Throwable failure);
    }

    /** Notes the failure of a call that got no reply. */
    public static void remember(Throwable failure, SentCall call) {
        UNANSWERED.put(failure, new WeakReference<>(call));
    }

    /** The call that {@code failure} came from, or else the last to fail under {@code budget}. */
    static @Nullable SentCall behind(Throwable failure, @Nullable Budget budget) {
        SentCall call = behind(failure);
        return call != null || budget == null
                ? call
                : RequestCalls.of(budget.request()).lastFailure();
    }

    static @Nullable SentCall behind(Throwable failure) {
        SentCall answered = FailureReaders.of(failure) instanceof Reader reader ? reader.call(failure) : null;
        WeakReference<SentCall> unanswered = UNANSWERED.get(failure);
        return answered != null || unanswered == null ? answered : unanswered.get();
    }
}
