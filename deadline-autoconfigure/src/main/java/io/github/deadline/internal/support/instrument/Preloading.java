package io.github.deadline.internal.support.instrument;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.NativeDetector;

/**
 * Loads on a spare processor what the starting thread will soon need, as Boot does for Jackson and validation. A task
 * may only fill caches: the starting thread still does all its work, and finds part of it done.
 */
public final class Preloading {

    /** The switch of Boot's own background initialisation. */
    private static final String IGNORE = "spring.backgroundpreinitializer.ignore";

    /** It does not linger, because a container reports a thread that outlives an application's failed start. */
    private static final Executor WORKER =
            Workers.create("preload", 1, new LinkedBlockingQueue<>(), Duration.ofMillis(1));

    private static final Set<String> STARTED = ConcurrentHashMap.newKeySet();

    private Preloading() {}

    /** Runs only the first task of each name, since a later application finds the classes loaded. */
    public static void start(String name, Runnable task) {
        if (isUseful() && !Boolean.getBoolean(IGNORE) && STARTED.add(name)) {
            WORKER.execute(() -> runQuietly(name, task));
        }
    }

    /** A class loader with one lock for all classes would hold the starting thread up, or deadlock with it. */
    static boolean isUseful() {
        return !NativeDetector.inNativeImage()
                && Runtime.getRuntime().availableProcessors() > 1
                && Preloading.class.getClassLoader().isRegisteredAsParallelCapable();
    }

    /** A failure that matters will happen again on the starting thread. */
    private static void runQuietly(String name, Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | LinkageError failure) {
            LogFactory.getLog(Preloading.class).debug("Could not preload '" + name + "'", failure);
        }
    }
}
