package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.internal.integration.idempotency.IdempotencyStore.Change;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes that the table has not taken yet, oldest first, bounded in number and in size. */
final class Backlog {

    private static final int MOST_ENTRIES = 10_000;
    private static final long MOST_BYTES = 64L << 20;
    private static final int MOST_TRIES = 600;

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private long bytes;

    /** {@code name} is the id of the row, if the change is its owner's. {@code bytes} is the size of its answer. */
    record Entry(String name, Change change, int bytes, int tries) {}

    /** Returns false if there is no room. */
    synchronized boolean add(Entry entry) {
        if (entries.size() >= MOST_ENTRIES || bytes + entry.bytes() > MOST_BYTES) {
            return false;
        }
        Entry ofFormerOwner = entries.put(entry.name(), entry);
        bytes += entry.bytes() - (ofFormerOwner == null ? 0 : ofFormerOwner.bytes());
        return true;
    }

    synchronized @Nullable Entry oldest() {
        return entries.isEmpty() ? null : entries.values().iterator().next();
    }

    synchronized @Nullable Entry find(String name) {
        return entries.get(name);
    }

    /** Returns false if another thread has removed it already. */
    synchronized boolean remove(Entry entry) {
        boolean removed = entries.remove(entry.name(), entry);
        bytes -= removed ? entry.bytes() : 0;
        return removed;
    }

    /** Sends a change that failed to the back, so that it holds up no other. Returns false if it is given up. */
    synchronized boolean tryLater(Entry entry) {
        return !remove(entry)
                || (entry.tries() < MOST_TRIES
                        && add(new Entry(entry.name(), entry.change(), entry.bytes(), entry.tries() + 1)));
    }
}
