package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The signs that an unsafe request has written where the starter cannot see: a client that is not covered, work on a
 * thread that is not followed, and time that no step accounts for.
 */
final class Guesses {

    /** A new thread inherits its creator's count of such threads, and leaves it once it runs a followed task. */
    private static final ThreadLocal<@Nullable AtomicInteger> CREATOR = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable AtomicInteger childValue(@Nullable AtomicInteger unused) {
            Budget budget = ThreadScope.current();
            Guesses guesses = budget == null ? null : budget.request().handler().guesses();
            return guesses == null ? null : guesses.threadCreated();
        }
    };

    private final Clock clock;
    private final UnseenWork application;
    private final RequestThreads threads;
    private final long handOvers;
    private final int busyCommonThreads = ForkJoinPool.commonPool().getActiveThreadCount();
    private final AtomicInteger newThreads = new AtomicInteger();
    private final Map<Thread, UnseenTime> tasks = new HashMap<>();
    private UnseenTime handler;
    private @Nullable Thread inStep;
    private boolean closed;
    private volatile @Nullable FinishReason found;

    /** Call it as the handler begins, and {@link #close()} when the request ends. */
    Guesses(BudgetRuntime runtime, RequestThreads threads) {
        this.clock = runtime.clock();
        this.application = runtime.unseenWork();
        this.threads = threads;
        application.handlerBegan();
        this.handOvers = application.handOvers();
        this.handler = new UnseenTime(clock, threads.handler(), clock.nanoTime());
        this.found = application.hasClients() ? FinishReason.UNCOVERED_CLIENT : null;
        threadIsFollowed();
    }

    /** The first call on a thread also makes the threads that it creates report themselves. */
    static void threadIsFollowed() {
        AtomicInteger creators = CREATOR.get();
        if (creators != null) {
            CREATOR.set(null);
            creators.decrementAndGet();
        }
    }

    synchronized void close() {
        if (!closed) {
            closed = true;
            application.handlerEnded();
        }
    }

    /** The handler has handed work to a thread that the starter knows it will not follow. */
    void handedOver() {
        if (found == null) {
            found = FinishReason.UNFOLLOWED_THREAD;
        }
    }

    /** What has been found so far. */
    @Nullable
    FinishReason found() {
        return found;
    }

    /** As {@link #found()}, after a look at what other threads have done. */
    @Nullable
    FinishReason lookAtThreads() {
        if (found == null && application.handOvers() != handOvers) {
            found = FinishReason.UNFOLLOWED_THREAD;
        }
        // Not kept, since an executor's new thread is counted only until it starts on its task.
        return found == null && newThreads.get() > 0 ? FinishReason.UNFOLLOWED_THREAD : found;
    }

    /** As {@link #lookAtThreads()}, for a handler that is in no step. */
    @Nullable
    FinishReason lookAtHandler() {
        synchronized (this) {
            long now = clock.nanoTime();
            followHandler(now);
            judge(handler, now);
        }
        return lookAtThreads();
    }

    /** Whether the common pool, which tells nothing of its tasks, has more to do than when the handler began. */
    boolean isCommonPoolBusier() {
        return ForkJoinPool.commonPool().getActiveThreadCount() > busyCommonThreads;
    }

    synchronized void stepBegan(long now) {
        UnseenTime own = ownTime();
        followHandler(now);
        judge(own, now);
        own.seen(now);
        inStep = Thread.currentThread();
    }

    /** A wait that {@code thread} began, a step or a retry's back-off, lasts {@code until} then. */
    synchronized void waited(Thread thread, long until) {
        followHandler(clock.nanoTime());
        UnseenTime time = tasks.getOrDefault(thread, handler);
        if (time.wasBlocked()) {
            time.seen(until);
        }
        inStep = null;
    }

    /** {@code thread} is known to have been blocked in a step until now. */
    synchronized void wasBlocked(Thread thread) {
        long now = clock.nanoTime();
        tasks.getOrDefault(thread, handler).seen(now);
    }

    /** The handler goes on on another thread, or waits for an asynchronous result on none. */
    synchronized void handlerMoved() {
        long now = clock.nanoTime();
        followHandler(now);
        judge(handler, now);
        handler = new UnseenTime(clock, threads.handler(), now);
        threadIsFollowed();
    }

    synchronized void taskStarted() {
        Thread thread = Thread.currentThread();
        tasks.put(thread, new UnseenTime(clock, thread, clock.nanoTime()));
    }

    synchronized void taskEnded() {
        long now = clock.nanoTime();
        followHandler(now);
        UnseenTime own = tasks.remove(Thread.currentThread());
        if (own != null) {
            judge(own, now);
        }
    }

    private UnseenTime ownTime() {
        return tasks.isEmpty() ? handler : tasks.getOrDefault(Thread.currentThread(), handler);
    }

    /** A thread that waits for a task's result looks just like one that waits for a vendor's, so it is not excused. */
    private void followHandler(long now) {
        if (handler.isAsynchronous() && threads.hasTasks()) {
            handler.seen(now);
        }
    }

    private void judge(UnseenTime time, long now) {
        if (found == null && time.isSuspicious(now)) {
            found = FinishReason.UNSEEN_TIME;
        }
    }

    /** A thread that a pool or an HTTP client starts during a step is that library's own. */
    private synchronized @Nullable AtomicInteger threadCreated() {
        if (Thread.currentThread().equals(inStep)) {
            return null;
        }
        newThreads.incrementAndGet();
        return newThreads;
    }
}
