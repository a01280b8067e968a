package io.github.deadline.internal.extension;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps an abort from reaching the call that comes after its own. */
final class AbortFence {

    /** Not a monitor, which would pin a virtual thread while an abort blocks. */
    private final Lock aborting = new ReentrantLock();

    private boolean closed;

    void runUnlessClosed(Runnable abort) {
        aborting.lock();
        try {
            if (!closed) {
                abort.run();
            }
        } finally {
            aborting.unlock();
        }
    }

    /** Waits for an abort that has begun. */
    void close() {
        aborting.lock();
        try {
            closed = true;
        } finally {
            aborting.unlock();
        }
    }
}
