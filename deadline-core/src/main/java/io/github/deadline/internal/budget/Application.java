package io.github.deadline.internal.budget;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one application context that the static API needs. A static call uses the application of its thread's
 * budget, and otherwise the newest that is running. Beans are given their own application, and never look for one.
 */
public final class Application implements AutoCloseable {

    /** The newest comes first. */
    private static final List<Application> RUNNING = new CopyOnWriteArrayList<>();

    private final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();

    /** The part for a static call on this thread. Null before it has been made, and when the starter is off. */
    public static <T> @Nullable T current(Class<T> type) {
        return serving(ThreadScope.current(), type);
    }

    /** As {@link #current}, for a {@code budget} that need not be the thread's. */
    public static <T> @Nullable T serving(@Nullable Budget budget, Class<T> type) {
        Application own = budget == null ? null : budget.request().runtime().application();
        return own != null && RUNNING.contains(own) ? own.find(type) : newest(type);
    }

    /** One that is still starting may lack the part, and must not take it from the others meanwhile. */
    static <T> @Nullable T newest(Class<T> type) {
        for (Application application : RUNNING) {
            T part = application.find(type);
            if (part != null) {
                return part;
            }
        }
        return null;
    }

    /** Makes it the newest, until it is closed. */
    public Application start() {
        RUNNING.add(0, this);
        return this;
    }

    /** Adds {@code part}, and returns it. */
    public <T> T register(Class<T> type, T part) {
        parts.put(type, part);
        return part;
    }

    public <T> @Nullable T find(Class<T> type) {
        return type.cast(parts.get(type));
    }

    @Override
    public void close() {
        RUNNING.remove(this);
    }
}
