package io.github.deadline.internal.policy.admission;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The gates of one application, and the limit on their waiters, since all pools draw on the same threads. */
public final class Admission {

    private final Clock clock;
    private final IntUnaryOperator maxWaitersByConnections;
    private final boolean yieldsToBursts;
    private final List<Gate> gates = new CopyOnWriteArrayList<>();

    private Admission(Clock clock, boolean yieldsToBursts, IntUnaryOperator maxWaitersByConnections) {
        this.clock = clock;
        this.yieldsToBursts = yieldsToBursts;
        this.maxWaitersByConnections = maxWaitersByConnections;
    }

    public static Admission withMaxWaiters(Clock clock, int maxWaiters) {
        return new Admission(clock, false, connections -> maxWaiters);
    }

    /**
     * Keeps free a quarter of the container's {@code threads} that hold no connection, except for a {@link Burst}.
     * Pools that are larger than half of the threads count as half, so that there is always room to wait.
     */
    public static Admission withThreads(Clock clock, int threads) {
        return new Admission(clock, true, connections -> {
            int spare = threads - Math.min(connections, threads / 2);
            return spare - spare / 4;
        });
    }

    /** A gate for a pool of {@code size} connections, which may change at any time. */
    public Gate open(IntSupplier size, BooleanSupplier closed) {
        // A refresh closes a pool and opens another, so this is when one is left over.
        gates.removeIf(Gate::isClosed);
        Gate gate = new Gate(this, clock, size, closed);
        gates.add(gate);
        return gate;
    }

    /** Makes room after {@code joined} has begun to wait at {@code gate}. */
    void limitWaiters(Gate gate, Ticket joined) {
        Gate longest = longestIfOverLimit(0);
        if (longest != null && !(yieldsToBursts && gate.isOfBurst(joined))) {
            longest.shedLast();
        }
    }

    /** Sheds all waiters beyond the limit. */
    void recallThreads() {
        Gate longest = longestIfOverLimit(0);
        while (longest != null && longest.shedLast()) {
            longest = longestIfOverLimit(0);
        }
    }

    /**
     * Checks an unsafe request whose handler is about to run, since it cannot be shed afterwards.
     *
     * @throws DeadlineExceededException if a pool that its route uses is overloaded
     */
    public void checkAtDoor(Budget budget) {
        RequestState request = budget.request();
        if (!request.isSafe() && !request.writes().arePossible()) {
            Gate longest = longestIfOverLimit(1);
            gates.forEach(gate -> gate.checkAtDoor(budget, gate.equals(longest)));
        }
    }

    boolean yieldsToBursts() {
        return yieldsToBursts;
    }

    /** The longest queue pays, so a stuck pool cannot shut out a healthy one. */
    private @Nullable Gate longestIfOverLimit(int arriving) {
        Gate longest = null;
        int waiters = arriving;
        int connections = 0;
        for (Gate gate : gates) {
            waiters += gate.waiting();
            connections += gate.size();
            if (longest == null || gate.waiting() > longest.waiting()) {
                longest = gate;
            }
        }
        return waiters > maxWaitersByConnections.applyAsInt(connections) ? longest : null;
    }
}
