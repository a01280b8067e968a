package io.github.deadline.internal.budget;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What an application does outside the starter's sight, as far as there are signs of it. */
public final class UnseenWork {

    private final AtomicInteger handlers = new AtomicInteger();
    private final AtomicLong strayWrites = new AtomicLong();
    private final Map<String, LongSupplier> executors = new ConcurrentHashMap<>();
    private final Set<String> clients = new ConcurrentSkipListSet<>();

    /** Notes a client through which any handler could write without the starter noticing. */
    public void addClient(String name) {
        clients.add(name);
    }

    /** The names of those clients. */
    public List<String> clients() {
        return List.copyOf(clients);
    }

    /** Notes an executor that takes no budget along, by the count of the tasks that it has been given. */
    public void addExecutor(String name, LongSupplier tasks) {
        executors.put(name, tasks);
    }

    boolean hasClients() {
        return !clients.isEmpty();
    }

    void handlerBegan() {
        handlers.incrementAndGet();
    }

    void handlerEnded() {
        handlers.decrementAndGet();
    }

    /** A thread with no request is writing. Unless a timer set it going, any running handler may have. */
    void strayWrite() {
        if (handlers.get() > 0 && !CallStacks.isScheduled(Thread.currentThread())) {
            strayWrites.incrementAndGet();
        }
    }

    /** A number that changes whenever work turns up that a handler may have handed over. */
    long handOvers() {
        long count = strayWrites.get();
        for (LongSupplier tasks : executors.values()) {
            count += tasks.getAsLong();
        }
        return count;
    }
}
