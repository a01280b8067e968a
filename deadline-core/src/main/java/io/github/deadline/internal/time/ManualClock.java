package io.github.deadline.internal.time;

import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A clock that moves when told to, and runs each alarm on the moving thread at the alarm's own time. It is here because
 * both this module's tests and {@code deadline-test}, which is built after them, need it.
 */
public class ManualClock implements Clock {

    private record Pending(long dueAfter, long order, boolean endsWait, Runnable task) {}

    private final NavigableSet<Pending> pending =
            new TreeSet<>(Comparator.comparingLong(Pending::dueAfter).thenComparingLong(Pending::order));
    private final long origin;
    private volatile long elapsed;
    private long armed;

    public ManualClock(long origin) {
        this.origin = origin;
    }

    @Override
    public long nanoTime() {
        return origin + elapsed;
    }

    @Override
    public Alarm arm(long atNanos, Runnable task) {
        return add(atNanos, true, task);
    }

    @Override
    public Alarm watch(long atNanos, Runnable task) {
        return add(atNanos, false, task);
    }

    private synchronized Alarm add(long atNanos, boolean endsWait, Runnable task) {
        Pending alarm = new Pending(atNanos - origin, armed++, endsWait, task);
        pending.add(alarm);
        return () -> cancel(alarm);
    }

    /** Moves time forward, and returns when every alarm that fell due has run. */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("A monotonic clock cannot go back, but was given " + duration);
        }
        long target = elapsed + duration.toNanos();
        for (Pending due = moveTowards(target); due != null; due = moveTowards(target)) {
            due.task().run();
        }
    }

    /** How many waits are armed to end with a deadline. */
    public synchronized int pendingAlarms() {
        return (int) pending.stream().filter(Pending::endsWait).count();
    }

    private synchronized void cancel(Pending alarm) {
        pending.remove(alarm);
    }

    /** Stops at the next alarm and returns it, or else at {@code target}. */
    private synchronized @Nullable Pending moveTowards(long target) {
        Pending due = !pending.isEmpty() && pending.first().dueAfter() <= target ? pending.pollFirst() : null;
        elapsed = Math.max(elapsed, due != null ? due.dueAfter() : target);
        return due;
    }
}
