package io.github.deadline.internal.budget;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Lets a static API call reach a bean of the running application. Where one process holds several, the newest wins.
 * Beans are injected with what they need and never come here.
 */
public final class Installed<T> {

    private final Deque<T> running = new ArrayDeque<>();
    private final T fallback;
    private volatile T newest;

    /** {@code fallback} serves while no application has installed a value. */
    public Installed(T fallback) {
        this.fallback = fallback;
        this.newest = fallback;
    }

    public T get() {
        return newest;
    }

    /** Installs {@code value} until the result is closed, so return that as a bean. */
    public synchronized AutoCloseable install(T value) {
        running.push(value);
        newest = value;
        return () -> remove(value);
    }

    private synchronized void remove(T value) {
        running.remove(value);
        newest = running.isEmpty() ? fallback : running.getFirst();
    }
}
