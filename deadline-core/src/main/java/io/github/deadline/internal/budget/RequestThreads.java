package io.github.deadline.internal.budget;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The threads that work for one request: its handler's, and those of the tasks that it has handed over. */
final class RequestThreads {

    private static final AtomicIntegerFieldUpdater<RequestThreads> TASKS =
            AtomicIntegerFieldUpdater.newUpdater(RequestThreads.class, "tasks");

    private volatile int tasks;

    /** Null on WebFlux, and while a servlet request waits for an asynchronous result. */
    private volatile @Nullable Thread handler;

    /** Whether the handler is in a wait of its own, which parks a thread just as a wait for a task does. */
    private volatile boolean handlerInStep;

    /** What {@link CallStacks#firstUses()} was when the request was last seen to do its own work. */
    private volatile long firstUses;

    void noteFirstUses() {
        firstUses = CallStacks.latestFirstUses();
    }

    /**
     * Whether the calling thread is doing work for everyone. That begins with a first use of something, except in a
     * cache's loader. The last look finds a loader, which is too late if the step's {@code limitTravels} to a callee.
     */
    boolean isInSharedWork(boolean limitTravels) {
        long uses = CallStacks.firstUses();
        if (uses == firstUses && !(limitTravels && CallStacks.hasSeenLoader())) {
            return false;
        }
        boolean shared = CallStacks.isInSharedWork(Thread.currentThread());
        if (!shared) {
            firstUses = uses;
        }
        return shared;
    }

    synchronized void handlerArrives() {
        handler = Thread.currentThread();
    }

    /** False if another thread has taken the handler over already. */
    synchronized boolean handlerLeaves() {
        boolean here = Thread.currentThread().equals(handler);
        if (here) {
            handler = null;
        }
        return here;
    }

    void requestEnded() {
        handler = null;
    }

    @Nullable
    Thread handler() {
        return handler;
    }

    /** Notes that the calling thread begins a step. True if that is the handler, and a task could ask. */
    boolean stepBegins() {
        boolean matters = hasTasks() && Thread.currentThread().equals(handler);
        if (matters) {
            handlerInStep = true;
        }
        return matters;
    }

    void handlerStepEnded() {
        handlerInStep = false;
    }

    void taskSubmitted() {
        TASKS.incrementAndGet(this);
    }

    void taskEnded() {
        TASKS.decrementAndGet(this);
    }

    /** Whether any task is queued or running. */
    boolean hasTasks() {
        return tasks > 0;
    }

    /** Whether nothing else of the request could go on to write if {@code thread} were stopped now. */
    boolean isAlone(Thread thread) {
        Thread main = handler;
        if (thread.equals(main)) {
            return !hasTasks();
        }
        return tasks <= 1 && !isHandlerBusyBeside(thread);
    }

    /**
     * Whether the handler is inside a client, where it may be parked and yet not wait for {@code thread}. That is
     * costly to find out, so before the last look a handler that is parked on a future is taken to wait for its task.
     */
    boolean isHandlerInClientBeside(Thread thread, boolean lastLook) {
        Thread main = handler;
        return main != null
                && !main.equals(thread)
                && (lastLook || !(LockSupport.getBlocker(main) instanceof Future))
                && CallStacks.isInClient(main);
    }

    /** Whether the handler is at work on another thread than {@code thread}, and not just waiting for a result. */
    boolean isHandlerBusyBeside(Thread thread) {
        Thread main = handler;
        return main != null
                && !main.equals(thread)
                && (handlerInStep || (LockSupport.getBlocker(main) == null && main.getState() != Thread.State.WAITING));
    }
}
