package io.github.deadline.internal.support.instrument;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Threads for library calls that may block. They exist only while there is work, so nothing has to shut them down. */
public final class Workers {

    private static final Duration IDLE = Duration.ofSeconds(10);

    private Workers() {}

    /** With a queue that holds nothing, an idle thread is reused before another one is started. */
    public static Executor create(String name, int threads, BlockingQueue<Runnable> queue) {
        return create(name, threads, queue, IDLE);
    }

    static Executor create(String name, int threads, BlockingQueue<Runnable> queue, Duration idle) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("deadline-" + name + "-");
        factory.setDaemon(true);
        int core = queue.remainingCapacity() == 0 ? 0 : threads;
        ThreadPoolExecutor executor =
                new ThreadPoolExecutor(core, threads, idle.toNanos(), TimeUnit.NANOSECONDS, queue, factory);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }
}
