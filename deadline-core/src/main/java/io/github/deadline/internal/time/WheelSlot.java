package io.github.deadline.internal.time;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The alarms whose ticks hash to one place on the wheel. Each is its own list node, so it unlinks in O(1). */
final class WheelSlot {

    private volatile @Nullable Entry head;

    boolean isEmpty() {
        return head == null;
    }

    synchronized Clock.Alarm add(long tick, Runnable task) {
        Entry entry = new Entry(tick, task);
        Entry first = head;
        if (first != null) {
            entry.next = first;
            first.previous = entry;
        }
        head = entry;
        return entry;
    }

    /** Takes out the tasks due by tick {@code now}, and leaves those of later turns. */
    synchronized List<Runnable> removeDue(long now) {
        List<Runnable> due = new ArrayList<>();
        Entry entry = head;
        while (entry != null) {
            Entry next = entry.next;
            if (entry.tick <= now) {
                remove(entry);
                due.add(entry.task);
            }
            entry = next;
        }
        return due;
    }

    private synchronized void remove(Entry entry) {
        if (entry.previous != null) {
            entry.previous.next = entry.next;
        } else if (head == entry) {
            head = entry.next;
        }
        if (entry.next != null) {
            entry.next.previous = entry.previous;
        }
        entry.previous = null;
        entry.next = null;
    }

    private final class Entry implements Clock.Alarm {

        private final long tick;
        private final Runnable task;
        private @Nullable Entry previous;
        private @Nullable Entry next;

        Entry(long tick, Runnable task) {
            this.tick = tick;
            this.task = task;
        }

        @Override
        public void cancel() {
            remove(this);
        }
    }
}
