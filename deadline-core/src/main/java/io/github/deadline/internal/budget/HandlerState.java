package io.github.deadline.internal.budget;

import org.jspecify.annotations.Nullable;

/** How far a request's handler has come, which threads work for it, and what it may have done unseen. */
public final class HandlerState {

    private final BudgetRuntime runtime;

    private final Protection protection;
    private final RequestThreads threads = new RequestThreads();
    private volatile boolean safe;
    private volatile boolean atDoor;
    private volatile @Nullable Guesses guesses;

    HandlerState(BudgetRuntime runtime, Origin origin) {
        this.runtime = runtime;
        this.safe = origin.isSafe();
        this.protection = origin.protection();
    }

    /** Puts the request before its handler, where any request can be turned away. */
    public void waitAtDoor() {
        atDoor = true;
    }

    public boolean isAtDoor() {
        return atDoor;
    }

    /** The handler begins. With no deadline nothing could stop it, so it is not watched. */
    public void begin(boolean hasDeadline) {
        atDoor = false;
        if (!safe && hasDeadline && protection == Protection.GUESSED && guesses == null) {
            guesses = new Guesses(runtime, threads);
        }
    }

    boolean isSafe() {
        return safe;
    }

    /** The request has turned out to be a query, so there are no writes to guess at. */
    public void declareSafe() {
        safe = true;
        Guesses watch = guesses;
        guesses = null;
        if (watch != null) {
            watch.close();
        }
    }

    /** The calling thread runs the handler from now on. */
    public void threadArrives() {
        threads.handlerArrives();
        moved();
    }

    /** The calling thread leaves the request to wait for an asynchronous result. */
    public void threadLeaves() {
        if (threads.handlerLeaves()) {
            moved();
        }
    }

    /** The thread that runs the handler. Null on WebFlux, and while an asynchronous result is awaited. */
    public @Nullable Thread thread() {
        return threads.handler();
    }

    /** Whether the handler of an unsafe request has begun. */
    public boolean isUnsafeAndBegun() {
        return !safe && !atDoor;
    }

    /** Whether any task that the request has handed over is still queued or running. */
    public boolean hasTasks() {
        return threads.hasTasks();
    }

    /** The handler is handing work to a thread that the starter will not follow. */
    public void handedOver() {
        Guesses watch = guesses;
        if (watch != null) {
            watch.handedOver();
        }
    }

    /** {@code thread} has been blocked until now in a step that another thread is ending. */
    public void wasBlocked(Thread thread) {
        Guesses watch = guesses;
        if (watch != null) {
            watch.wasBlocked(thread);
        }
    }

    boolean isProtected() {
        return protection == Protection.ALWAYS && !atDoor;
    }

    /** Whether a write would have left a sign. */
    boolean isWatched() {
        return safe || atDoor || guesses != null || protection == Protection.NONE;
    }

    /** The sign of an unseen write that has been found so far. */
    @Nullable
    FinishReason guess() {
        Guesses watch = guesses;
        return watch == null || atDoor ? null : watch.found();
    }

    /** As {@link #guess()}, after a look at what other threads have done. */
    @Nullable
    FinishReason lookAtThreads() {
        Guesses watch = guesses;
        return watch == null || atDoor ? null : watch.lookAtThreads();
    }

    /** Whether any work still runs, or there is a sign of an unseen write. Ask while the handler is in no step. */
    boolean mayHaveWritten() {
        Guesses watch = guesses;
        return threads.hasTasks()
                || isProtected()
                || (watch != null && !atDoor && (watch.lookAtHandler() != null || watch.isCommonPoolBusier()));
    }

    /** Whether the request could go on to write on another thread, after a step on {@code thread} had been ended. */
    boolean isAtWorkBeside(Thread thread, boolean stopped, boolean lastLook) {
        boolean busy = isUnsafeAndBegun() ? mayWriteBeside(thread) : !stopped && threads.isHandlerBusyBeside(thread);
        return busy || (!stopped && threads.isHandlerInClientBeside(thread, lastLook));
    }

    /** Whether an unsafe request could write on another thread after {@code thread} had been stopped. */
    boolean mayWriteBeside(Thread thread) {
        Guesses watch = guesses;
        if (watch != null) {
            boolean besideHandler = threads.hasTasks() && !thread.equals(threads.handler());
            if ((besideHandler ? watch.lookAtHandler() : watch.lookAtThreads()) != null || watch.isCommonPoolBusier()) {
                return true;
            }
        }
        return !threads.isAlone(thread);
    }

    void end() {
        threads.requestEnded();
        Guesses watch = guesses;
        if (watch != null) {
            watch.close();
        }
    }

    RequestThreads threads() {
        return threads;
    }

    @Nullable
    Guesses guesses() {
        return guesses;
    }

    private void moved() {
        Guesses watch = guesses;
        if (watch != null) {
            watch.handlerMoved();
        }
    }
}
