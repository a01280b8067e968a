package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Resource.Kind;
import io.github.deadline.internal.time.Clock;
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

    /** For this long after another route has waited for a thread, waiters count as hurting it. */
    private static final long HURT_LASTS = 2_000 * MILLISECOND;

    /** After a loan of threads had to be taken back, none is made for this long. */
    private static final long DISTRUST_LASTS = 10_000 * MILLISECOND;

    private final Clock clock;
    private final int threads;
    private final IntUnaryOperator maxWaitersByConnections;
    private final List<Gate> gates = new CopyOnWriteArrayList<>();
    private final ContainerQueue container = new ContainerQueue();
    private final Refusals refusals = new Refusals();
    private final Resource containerThreads;
    private final Gate handlers;
    private final Door door;
    private volatile long hurtAt;
    private volatile long recalledAt;
    private volatile BiConsumer<Resource, String> onRefusal = (resource, route) -> {};

    private Admission(Clock clock, int threads, IntUnaryOperator maxWaitersByConnections) {
        this.clock = clock;
        this.threads = threads;
        this.maxWaitersByConnections = maxWaitersByConnections;
        this.recalledAt = clock.nanoTime() - DISTRUST_LASTS;
        this.hurtAt = clock.nanoTime() - HURT_LASTS;
        this.containerThreads = new Resource(Kind.THREADS, "container", () -> threads, () -> false);
        this.handlers = open(Resource.ofUnknownSize(Kind.HANDLERS, "application"));
        this.door = new Door(this, handlers, container, containerThreads);
    }

    public static Admission withMaxWaiters(Clock clock, int maxWaiters) {
        return new Admission(clock, Resource.UNKNOWN, connections -> maxWaiters);
    }

    /**
     * Keeps free a quarter of the container's {@code threads} that hold no connection, except for a {@link Burst}.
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

    /** Notes that {@code request} has waited long for a thread, which waiters of other routes may be the cause of. */
    void starved(RequestState request) {
        Gate longest = longestIfOverLimit(0, 0);
        if (longest != null && !longest.test(request, (lane, queue) -> lane.waiting > 0)) {
            hurtAt = clock.nanoTime();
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

    boolean isHurting(long now) {
        return now - hurtAt < HURT_LASTS;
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
        Gate longest = handlers;
        int waiters = arriving;
        int connections = 0;
        for (Gate gate : gates) {
            waiters += gate.waiting();
            connections += gate.resource.kind() == Kind.POOL ? gate.capacity().knownSize() : 0;
            if (gate.waiting() > longest.waiting()) {
                longest = gate;
            }
        }
        // Threads may also be taken by requests that are inside a resource of unknown size.
        long taken = (long) handlers.capacity().permits.occupying() + handlers.waiting() + arriving - leaving;
        boolean crowded = longest.resource.kind() != Kind.POOL
                && longest.waiting() > Gate.FEWEST_WAITERS
                && taken > threads - threads / 10;
        return crowded || waiters > maxWaitersByConnections.applyAsInt(connections) ? longest : null;
    }
}
