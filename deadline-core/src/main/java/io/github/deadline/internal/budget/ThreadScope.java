package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineScope;
import org.jspecify.annotations.Nullable;

/** Holds the budget of the current thread. It is not inherited: a new thread starts with none. */
public final class ThreadScope implements DeadlineScope {

    private static final ThreadLocal<@Nullable Budget> CURRENT = new ThreadLocal<>();

    private final Thread owner = Thread.currentThread();
    private final @Nullable Budget outer;
    private boolean closed;

    private ThreadScope(@Nullable Budget outer) {
        this.outer = outer;
    }

    public static @Nullable Budget current() {
        return CURRENT.get();
    }

    /** Makes {@code budget} current until the scope closes. */
    public static DeadlineScope open(@Nullable Budget budget) {
        ThreadScope scope = new ThreadScope(CURRENT.get());
        CURRENT.set(budget);
        return scope;
    }

    /** For frameworks that restore the earlier value themselves. */
    public static void set(@Nullable Budget budget) {
        CURRENT.set(budget);
    }

    @Override
    public void close() {
        if (Thread.currentThread() != owner) {
            throw new IllegalStateException("A deadline scope must be closed on the thread that opened it");
        }
        if (!closed) {
            closed = true;
            CURRENT.set(outer);
        }
    }
}
