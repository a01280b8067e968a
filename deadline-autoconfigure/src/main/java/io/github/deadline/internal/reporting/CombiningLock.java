package io.github.deadline.internal.reporting;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Guards figures without making a request wait for them. A thread that finds the lock taken leaves its change to the
 * holder. Changes run one at a time and in each thread's order, and a reader sees all that were made before it came.
 */
final class CombiningLock {

    /** Beyond this many changes left, a thread waits for the lock after all. */
    static final int MOST_LEFT = 1024;

    private final Semaphore room = new Semaphore(MOST_LEFT);
    private final Lock lock = new ReentrantLock();
    private final Queue<Runnable> left = new ConcurrentLinkedQueue<>();

    /** {@code change} may run a moment later, on another thread. */
    void change(Runnable change) {
        if (!lock.tryLock()) {
            if (room.tryAcquire()) {
                left.add(change);
                catchUp();
                return;
            }
            lock.lock();
        }
        try {
            runLeft();
            change.run();
        } finally {
            lock.unlock();
        }
        catchUp();
    }

    /** Waits for the lock. */
    <T> T read(Supplier<T> reader) {
        lock.lock();
        try {
            runLeft();
            return reader.get();
        } finally {
            lock.unlock();
            catchUp();
        }
    }

    /** A change may be left just as the holder goes. Both look again, so one of them finds it. */
    private void catchUp() {
        while (!left.isEmpty() && lock.tryLock()) {
            try {
                runLeft();
            } finally {
                lock.unlock();
            }
        }
    }

    private void runLeft() {
        for (Runnable change = left.poll(); change != null; change = left.poll()) {
            room.release();
            change.run();
        }
    }
}
