package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What an application does outside the starter's sight, as far as there are signs of it. */
public final class UnseenWork {

    private final AtomicInteger handlers = new AtomicInteger();
    private final AtomicLong strayWork = new AtomicLong();
    private final Map<String, LongSupplier> executors = new ConcurrentHashMap<>();
    private final Set<String> clients = new ConcurrentSkipListSet<>();
    private final AtomicBoolean sampling = new AtomicBoolean();

    // Guarded by whoever has set sampling.
    private int busyAtLastLook;
    private int busyThroughout;

    /** Notes a client through which any handler could write without the starter noticing. */
    public void addClient(String name) {
        clients.add(name);
    }

    /** Takes that back, for a client that an integration has turned out to cover. */
    public void removeClient(String name) {
        clients.remove(name);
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
        if (!sampling.get() && sampling.compareAndSet(false, true)) {
            busyAtLastLook = busyThroughout = ForkJoinPool.commonPool().getActiveThreadCount();
            lookAtCommonPoolSoon();
        }
    }

    /**
     * The JDK's HTTP client and caches give the common pool tiny tasks all the time, so counting them says nothing.
     * A call through a vendor's SDK keeps a thread busy for two looks in a row.
     */
    private void lookAtCommonPoolSoon() {
        Clock.system().arm(System.nanoTime() + UnseenTime.SUSPICIOUS / 3, () -> {
            int busy = ForkJoinPool.commonPool().getActiveThreadCount();
            int throughout = Math.min(busy, busyAtLastLook);
            if (throughout > busyThroughout) {
                strayWork.incrementAndGet();
            }
            busyAtLastLook = busy;
            busyThroughout = throughout;
            sampling.set(false);
            if (handlers.get() > 0 && sampling.compareAndSet(false, true)) {
                lookAtCommonPoolSoon();
            }
        });
    }

    void handlerEnded() {
        handlers.decrementAndGet();
    }

    /** A thread with no request is writing. Unless a timer set it going, any running handler may have. */
    void strayWrite() {
        if (handlers.get() > 0 && !CallStacks.isScheduled(Thread.currentThread())) {
            strayWork.incrementAndGet();
        }
    }

    /** A number that changes whenever work turns up that a handler may have handed over. */
    long handOvers() {
        long count = strayWork.get();
        for (LongSupplier tasks : executors.values()) {
            count += tasks.getAsLong();
        }
        return count;
    }
}
