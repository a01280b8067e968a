package io.github.deadline.testing;

import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** A clock that moves when told to, and runs each alarm on the moving thread at the alarm's own time. */
public final class FakeClock implements Clock {

    private record Pending(long dueAfter, long order, Runnable task) {}

    private final NavigableSet<Pending> pending =
            new TreeSet<>(Comparator.comparingLong(Pending::dueAfter).thenComparingLong(Pending::order));
    private final long origin;
    private volatile long elapsed;
    private long armed;

    /** Starts just short of overflow, so that most tests cross it. */
    public FakeClock() {
        this(Long.MAX_VALUE - Duration.ofMillis(50).toNanos());
    }

    public FakeClock(long origin) {
        this.origin = origin;
    }

    @Override
    public long nanoTime() {
        return origin + elapsed;
    }

    @Override
    public synchronized Alarm arm(long atNanos, Runnable task) {
        Pending alarm = new Pending(atNanos - origin, armed++, task);
        pending.add(alarm);
        return () -> cancel(alarm);
    }

    public void advanceMillis(long millis) {
        advance(Duration.ofMillis(millis));
    }

    public void advance(Duration duration) {
        long target = elapsed + duration.toNanos();
        for (Pending due = nextDue(target); due != null; due = nextDue(target)) {
            elapsed = Math.max(elapsed, due.dueAfter());
            due.task().run();
        }
        elapsed = target;
    }

    public synchronized int pendingAlarms() {
        return pending.size();
    }

    private synchronized void cancel(Pending alarm) {
        pending.remove(alarm);
    }

    private synchronized Pending nextDue(long target) {
        return !pending.isEmpty() && pending.first().dueAfter() <= target ? pending.pollFirst() : null;
    }
}
