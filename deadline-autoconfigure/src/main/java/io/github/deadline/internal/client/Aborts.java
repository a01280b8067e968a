package io.github.deadline.internal.client;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs aborts that may block, as closing a TLS socket can, away from the timer's thread. */
final class Aborts {

    private static final int MOST_THREADS = 8;

    /** The queue holds at most one task for each call in flight. */
    private static final ThreadPoolExecutor POOL = new ThreadPoolExecutor(
            MOST_THREADS, MOST_THREADS, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Aborts::newThread);

    static {
        POOL.allowCoreThreadTimeOut(true);
    }

    private Aborts() {}

    static void run(Runnable abort) {
        POOL.execute(abort);
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "deadline-http-abort");
        thread.setDaemon(true);
        return thread;
    }
}
