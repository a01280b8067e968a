package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Resource.Kind;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gates of one application, and the limit on their waiters, since all of them draw on the same threads. */
public final class Admission {

    /** After a loan of threads had to be taken back, none is made for this long. */
    private static final long DISTRUST_LASTS = 10_000 * MILLISECOND;

    private final Clock clock;
    private final int threads;
    private final IntUnaryOperator maxWaitersByConnections;
    private final List<Gate> gates = new CopyOnWriteArrayList<>();
    private final ContainerQueue container = new ContainerQueue();
    private final Bystanders bystanders = new Bystanders();
    private final Refusals refusals = new Refusals();
    private final Resource containerThreads;
    private final Gate handlers;
    private final Door door;
    private volatile long recalledAt;
    private volatile BiConsumer<Resource, String> onRefusal = (resource, route) -> {};

    private Admission(Clock clock, int threads, IntUnaryOperator maxWaitersByConnections) {
        this.clock = clock;
        this.threads = threads;
        this.maxWaitersByConnections = maxWaitersByConnections;
        this.recalledAt = clock.nanoTime() - DISTRUST_LASTS;
        this.containerThreads = new Resource(Kind.THREADS, "container", () -> threads, () -> false);
        this.handlers = open(Resource.ofUnknownSize(Kind.HANDLERS, "application"));
        this.door = new Door(this, handlers, container, containerThreads);
    }

    public static Admission withMaxWaiters(Clock clock, int maxWaiters) {
        return new Admission(clock, Resource.UNKNOWN, connections -> maxWaiters);
    }

    /**
     * Keeps free a quarter of the container's {@code threads} that hold no connection, except for a {@link ThreadLoan}.
     * Pools that are larger than half of the threads count as half, so that there is always room to wait.
     */
    public static Admission withThreads(Clock clock, int threads) {
        return new Admission(clock, threads, connections -> {
            int spare = threads - Math.min(connections, threads / 2);
            return spare - spare / 4;
        });
    }

    /** A gate for a pool of {@code size} connections, which may change at any time. */
    public Gate openPool(String name, IntSupplier size, BooleanSupplier closed) {
        return open(new Resource(Kind.POOL, name, size, closed));
    }

    /** A gate for a service that is called. */
    public Gate openDependency(String name) {
        return open(Resource.ofUnknownSize(Kind.DEPENDENCY, name));
    }

    private Gate open(Resource resource) {
        // A refresh closes a pool and opens another, so this is when one is left over.
        gates.removeIf(gate -> gate.resource.closed().getAsBoolean());
        Gate gate = new Gate(this, resource);
        gates.add(gate);
        return gate;
    }

    public Door door() {
        return door;
    }

    /** Tells {@code listener} the resource and the route of each request that is turned away. */
    public void onRefusal(BiConsumer<Resource, String> listener) {
        onRefusal = listener;
    }

    /** The resources that are overloaded or have lately been, with the one that has refused most first. */
    public List<Bottleneck> bottlenecks() {
        long now = clock.nanoTime();
        Stream<Bottleneck> gated = gates.stream().map(gate -> {
            gate.change(() -> gate.capacity().limit.lapse(now));
            int size = gate.capacity().size();
            return describe(gate.resource, size, size < gate.capacity().knownSize(), gate.waiting(), now);
        });
        return Stream.concat(gated, Stream.of(describe(containerThreads, threads, false, 0, now)))
                .filter(found -> found.learned() || !found.refused().isEmpty())
                .sorted(Comparator.comparingLong(found -> -total(found.refused())))
                .toList();
    }

    private Bottleneck describe(Resource resource, int size, boolean learned, int waiting, long now) {
        Integer known = size == Resource.UNKNOWN ? null : size;
        return new Bottleneck(resource.kind(), resource.name(), known, learned, waiting, refusals.at(resource, now));
    }

    private static long total(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Makes room after {@code joined} has begun to wait. */
    void limitWaiters(Ticket joined) {
        Gate longest = longestIfOverLimit(0, 0);
        if (longest != null && !longest.lendsThreadTo(joined)) {
            longest.shedLast();
        }
    }

    /** Sheds all waiters beyond the limit. */
    void recallThreads() {
        // A waiter that is shed has its thread until it has been answered, so those are counted here.
        int leaving = 0;
        Gate longest;
        while ((longest = longestIfOverLimit(0, leaving)) != null && longest.shedLast()) {
            leaving++;
            recalledAt = clock.nanoTime();
        }
    }

    /** Checks a request that may write and whose handler is about to run, since it cannot be shed afterwards. */
    void checkAtDoor(Budget budget) {
        Gate longest = budget.request().isSafe() ? null : longestIfOverLimit(1, 0);
        for (Gate gate : gates) {
            if (!gate.equals(handlers)) {
                gate.checkAtDoor(budget, gate.equals(longest));
            }
        }
    }

    /** Notes a request that has ended, if its route has no part in the longest queue. */
    void ended(Budget budget) {
        if (budget.grantedNanos() == Nanos.UNLIMITED) {
            return;
        }
        Gate longest = longest();
        RequestState request = budget.request();
        if (longest.waiting() > Gate.FEWEST_WAITERS
                && (longest.equals(handlers) || Visit.find(request, longest) == null)
                && !longest.test(request, (lane, queue) -> lane.waiting > 0)) {
            bystanders.saw(budget.grantedNanos(), request.containerWaitNanos(), clock.nanoTime());
        }
    }

    DeadlineExceededException refuseAtDoor(Resource resource, Budget budget) {
        refused(resource, budget.request());
        return budget.beginAnyway(StepRules.of(resource.kind().phase)).refused();
    }

    void refused(Resource resource, RequestState request) {
        refusals.add(resource, request.route(), clock.nanoTime());
        onRefusal.accept(resource, request.route());
    }

    Bystanders bystanders() {
        return bystanders;
    }

    boolean hasTooManyWaiters() {
        return longestIfOverLimit(0, 0) != null;
    }

    boolean areThreadsTaken() {
        return areThreadsTaken(0);
    }

    boolean isContainerOverloaded(long now) {
        return container.isStanding(now);
    }

    boolean lendsThreads(long now) {
        return threads != Resource.UNKNOWN && now - recalledAt >= DISTRUST_LASTS;
    }

    int threads() {
        return threads;
    }

    Clock clock() {
        return clock;
    }

    /** The longest queue pays, so a stuck resource cannot shut out a healthy one. */
    private @Nullable Gate longestIfOverLimit(int arriving, int leaving) {
        Gate longest = longest();
        // Threads may also be taken by requests that are inside a resource of unknown size.
        boolean crowded = longest.resource.kind() != Kind.POOL
                && longest.waiting() > Gate.FEWEST_WAITERS
                && areThreadsTaken(arriving - leaving);
        int connections = 0;
        int waiters = arriving;
        for (Gate gate : gates) {
            waiters += gate.waiting();
            connections += gate.resource.kind() == Kind.POOL ? gate.capacity().knownSize() : 0;
        }
        return crowded || waiters > maxWaitersByConnections.applyAsInt(connections) ? longest : null;
    }

    private Gate longest() {
        Gate longest = handlers;
        for (Gate gate : gates) {
            if (gate.waiting() > longest.waiting()) {
                longest = gate;
            }
        }
        return longest;
    }

    /** Whether no more than a tenth of the container's threads would be free after a {@code change}. */
    private boolean areThreadsTaken(int change) {
        // Only Spring's own handlers pass the handlers' gate, so pools are asked too. A call may hold no thread.
        long taken = 0;
        for (Gate gate : gates) {
            if (gate.resource.kind() != Kind.DEPENDENCY) {
                taken = Math.max(taken, (long) gate.capacity().permits.occupying() + gate.waiting());
            }
        }
        return taken + change > threads - threads / 10;
    }
}
