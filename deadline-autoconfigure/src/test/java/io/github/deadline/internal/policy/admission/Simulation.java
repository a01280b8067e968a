package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A server in simulated time around the real gate: a container with a limited number of threads, a first-come pool, and
 * statements that are cut at the deadline. Times are in milliseconds from the start.
 */
final class Simulation {

    /** From a release until the next thread runs. */
    private static final double HANDOFF = 0.1;

    /** One attempt as its caller saw it. */
    record Reply(Traffic traffic, double sent, double ended, double queried, boolean good) {

        double latency() {
            return ended - sent;
        }
    }

    private final FakeClock clock = new FakeClock();
    private final long origin = clock.nanoTime();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final Random random;
    private final Admission admission;
    private final Gate gate;
    private final int size;
    private final int threads;
    private final Deque<Call> containerQueue = new ArrayDeque<>();
    private final Set<Runnable> poolQueue = new LinkedHashSet<>();
    private final List<Reply> replies = new ArrayList<>();
    private int busyThreads;
    private int busyConnections;
    private int mostThreads;
    private int mostWaiters;
    private int shedInHandler;

    Simulation(long seed, int size, int threads) {
        this.random = new Random(seed);
        this.size = size;
        this.threads = threads;
        this.admission = Admission.withThreads(clock, threads);
        this.gate = admission.openPool("pool", () -> size, () -> false);
    }

    /** Adds Poisson arrivals. */
    Simulation load(Traffic traffic, double perSecond, double from, double to) {
        for (double at = from + gap(perSecond); at < to; at += gap(perSecond)) {
            after(at, () -> new Call(traffic, 1).arrive());
        }
        return this;
    }

    /** Adds {@code count} arrivals within 100 ms. */
    Simulation burst(Traffic traffic, int count, double at) {
        for (int i = 0; i < count; i++) {
            after(at + 100 * random.nextDouble(), () -> new Call(traffic, 1).arrive());
        }
        return this;
    }

    /** Runs until every request has ended. */
    Simulation run() {
        clock.advanceMillis(3_600_000);
        if (busyThreads != 0 || gate.waiting() != 0) {
            throw new AssertionError("Requests are stuck: " + busyThreads);
        }
        return this;
    }

    double now() {
        return (double) (clock.nanoTime() - origin) / MILLISECOND;
    }

    List<Reply> replies(Predicate<Reply> which) {
        return replies.stream().filter(which).toList();
    }

    /** The share of the pool's time that went into good answers, of those that {@code which} accepts. */
    double goodput(double from, double to, Predicate<Reply> which) {
        return replies(which.and(reply -> reply.good() && reply.ended() >= from && reply.ended() < to)).stream()
                        .mapToDouble(Reply::queried)
                        .sum()
                / (size * (to - from));
    }

    double answered(Predicate<Reply> which) {
        return (double) replies(which.and(Reply::good)).size() / replies(which).size();
    }

    /** A quantile of the time that requests spent other than in their queries. */
    double wait(double quantile, Predicate<Reply> which) {
        double[] waits = replies(which).stream()
                .mapToDouble(reply -> reply.latency() - reply.queried())
                .sorted()
                .toArray();
        return waits[(int) (quantile * (waits.length - 1))];
    }

    /** Once the threads that a burst may borrow have been taken back. */
    int mostThreads() {
        return mostThreads;
    }

    int shedInHandler() {
        return shedInHandler;
    }

    int mostWaiters() {
        return mostWaiters;
    }

    private double gap(double perSecond) {
        return -Math.log(1 - random.nextDouble()) * 1000 / perSecond;
    }

    private void after(double millis, Runnable task) {
        clock.arm(clock.nanoTime() + (long) (millis * MILLISECOND), task);
    }

    private void returnConnection() {
        if (poolQueue.isEmpty()) {
            busyConnections--;
        } else {
            Runnable next = poolQueue.iterator().next();
            poolQueue.remove(next);
            after(HANDOFF, next);
        }
    }

    private final class Call {

        private final Traffic traffic;
        private final int attempt;
        private final double sent = now();
        private final double deadline;
        private final Budget budget;
        private final List<Runnable> held = new ArrayList<>();
        private int borrowed;
        private double queried;

        Call(Traffic traffic, int attempt) {
            this.traffic = traffic;
            this.attempt = attempt;
            boolean patient = traffic.budgetMillis == 0;
            this.deadline = sent + (patient ? 30_000 : traffic.budgetMillis);
            this.budget = Budget.ofRequest(
                    new RequestState(runtime, traffic, clock.nanoTime()),
                    patient ? UNLIMITED : traffic.budgetMillis * MILLISECOND,
                    UNLIMITED);
        }

        void arrive() {
            if (busyThreads == threads) {
                containerQueue.add(this);
            } else {
                busyThreads++;
                mostThreads = now() < 3_000 ? 0 : Math.max(mostThreads, busyThreads);
                borrow();
            }
        }

        private void borrow() {
            if (deadline - now() < 2 || (borrowed == 0 && isRefusedAtDoor())) {
                end(false);
                return;
            }
            Ticket ticket = gate.enter(budget.begin(StepRules.of(Phase.POOL)), UNLIMITED);
            mostWaiters = Math.max(mostWaiters, gate.waiting());
            if (ticket != null && ticket.state == Ticket.State.WAITING) {
                ticket.onDecision(() -> after(HANDOFF, () -> enterPool(ticket)));
            } else {
                enterPool(ticket);
            }
        }

        private boolean isRefusedAtDoor() {
            try {
                admission.checkAtDoor(budget);
                return false;
            } catch (DeadlineExceededException refused) {
                return true;
            }
        }

        private void enterPool(Ticket ticket) {
            if (ticket != null && ticket.state == Ticket.State.REFUSED) {
                shedInHandler++;
                end(false);
                return;
            }
            held.add(ticket == null ? () -> {} : ticket::release);
            Runnable query = () -> query(ticket);
            if (busyConnections < size) {
                busyConnections++;
                query.run();
            } else {
                poolQueue.add(query);
                after(deadline - now(), () -> {
                    if (poolQueue.remove(query)) {
                        end(false);
                    }
                });
            }
        }

        private void query(Ticket ticket) {
            if (ticket != null) {
                ticket.acquired(() -> false);
            }
            held.add(0, Simulation.this::returnConnection);
            double millis = traffic.queryMillis.applyAsDouble(random);
            if (now() + millis > deadline) {
                after(deadline - now() + 3, () -> end(false));
            } else {
                queried += millis;
                after(millis, this::goOn);
            }
        }

        private void goOn() {
            if (++borrowed == traffic.borrows) {
                end(true);
                return;
            }
            if (!traffic.nested) {
                releaseAll();
            }
            after(traffic.pauseMillis, this::borrow);
        }

        private void releaseAll() {
            held.forEach(Runnable::run);
            held.clear();
        }

        private void end(boolean good) {
            releaseAll();
            replies.add(new Reply(traffic, sent, now(), queried, good));
            if (!good && attempt < traffic.attempts) {
                after(50, () -> new Call(traffic, attempt + 1).arrive());
            }
            Call next = containerQueue.poll();
            if (next == null) {
                busyThreads--;
            } else {
                after(HANDOFF, next::borrow);
            }
        }
    }
}
