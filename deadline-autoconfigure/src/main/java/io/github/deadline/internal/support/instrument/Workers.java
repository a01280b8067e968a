package io.github.deadline.internal.support.instrument;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads for library calls that may block. They exist only while there is work, so nothing has to shut them down. */
public final class Workers {

    private static final Duration IDLE = Duration.ofSeconds(10);

    private Workers() {}

    /** With a queue that holds nothing, an idle thread is reused before another one is started. */
    public static Executor create(String name, int threads, BlockingQueue<Runnable> queue) {
        return create(name, threads, queue, IDLE);
    }

    static Executor create(String name, int threads, BlockingQueue<Runnable> queue, Duration idle) {
        AtomicInteger count = new AtomicInteger();
        ThreadFactory factory = task -> {
            // It serves many requests, so it must not inherit the tenant or the user of the one that started it.
            Thread thread = new Thread(null, task, "deadline-" + name + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            // Since JDK 21 that also drops the class loader, through which drivers find the application's files.
            thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
            return thread;
        };
        int core = queue.remainingCapacity() == 0 ? 0 : threads;
        ThreadPoolExecutor executor =
                new ThreadPoolExecutor(core, threads, idle.toNanos(), TimeUnit.NANOSECONDS, queue, factory);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }
}
