package io.github.deadline.internal.support.instrument;

import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Takes aborts off the timer's thread. An abort runs a library's or the application's code, which may block, so each
 * gets a thread at once: an idle one, or a new one. Only when the most threads are all busy does it wait for one. Each
 * kind of abort has an instance of its own, so that one kind cannot use up another's threads.
 */
public final class Aborts implements Executor {

    private static final Log logger = LogFactory.getLog(Aborts.class);

    /** More than the request threads that Tomcat has by default, each of which waits for one thing at a time. */
    private static final int MOST_THREADS = 256;

    private static final int MOST_WAITING = 65_536;

    private final Queue<Runnable> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
    private final Semaphore places;
    private final Executor threads;

    public Aborts(String name) {
        this(name, MOST_THREADS);
    }

    Aborts(String name, int mostThreads) {
        this.places = new Semaphore(mostThreads);
        // The places are the bound. The pool's own would turn a task away while a thread is on its way back to it.
        this.threads = Workers.create(name, Integer.MAX_VALUE, new SynchronousQueue<>());
    }

    /** Never blocks, and never runs {@code abort} on the calling thread. */
    @Override
    public void execute(Runnable abort) {
        if (!waiting.offer(abort)) {
            logger.warn("Dropped an abort, because " + MOST_WAITING + " others wait behind aborts that are blocked");
        } else if (places.tryAcquire()) {
            start();
        }
    }

    private void start() {
        try {
            threads.execute(this::work);
        } catch (RuntimeException | Error noThread) {
            places.release();
            throw noThread;
        }
    }

    private void work() {
        do {
            for (Runnable abort = waiting.poll(); abort != null; abort = waiting.poll()) {
                run(abort);
            }
            places.release();
            // An abort may have come, and found no place, since the last poll.
        } while (!waiting.isEmpty() && places.tryAcquire());
    }

    private static void run(Runnable abort) {
        try {
            abort.run();
        } catch (RuntimeException | Error failure) {
            logger.warn("Could not abort work that ran out of time", failure);
        }
    }
}
