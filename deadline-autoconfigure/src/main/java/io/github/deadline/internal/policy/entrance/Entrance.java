package io.github.deadline.internal.policy.entrance;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.EntranceLimits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lets a limited number of requests run at once. The rest wait briefly, in order, or are refused. */
public final class Entrance implements Events {

    private static final int NO_LIMIT = Integer.MAX_VALUE;

    /** A queue left to use whole budgets would admit each request just as its caller leaves. */
    private static final StepRules WAIT =
            new StepRules(Phase.ARRIVAL, StepRules.Cut.AT_DEADLINE, 0.5, Nanos.UNLIMITED, 0, null);

    private final Clock clock;
    private final Set<Ticket> waiting = new LinkedHashSet<>();
    private EntranceLimits limits;
    private int active;
    private long refused;
    private boolean holdingBack;

    /** The limit in force, which is below the configured one during a ramp. */
    private volatile int limit;

    /** Present during a ramp, and replaced with it. */
    private volatile @Nullable PoolPressure pressure;

    public Entrance(Clock clock, EntranceLimits limits) {
        this.clock = clock;
        this.limits = limits;
        this.limit = target(limits);
    }

    /**
     * The settings and what they are doing.
     *
     * @param limit the limit in force, or null for none
     * @param holdingBack whether a ramp skipped its latest step because pool wait had risen
     */
    public record State(
            EntranceLimits limits,
            @Nullable Integer limit,
            boolean holdingBack,
            int active,
            int waiting,
            long refused) {}

    /** Whether requests need a ticket. While they do not, they are not counted and cost nothing. */
    public boolean isLimited() {
        return limit != NO_LIMIT;
    }

    /**
     * Asks for a place. The ticket must be closed however the request ends. In observe mode it is only counted.
     *
     * @throws io.github.deadline.DeadlineExceededException if the budget is already spent
     */
    public Ticket enter(Budget budget) {
        Ticket ticket = new Ticket(budget.begin(WAIT));
        boolean admitted;
        synchronized (this) {
            admitted = (active < limit && waiting.isEmpty()) || budget.request().isToldToFinish();
            if (!admitted && !ticket.step.isEnforcing()) {
                ticket.step.spareRefusal();
                admitted = true;
            }
            if (admitted) {
                seat(ticket);
            } else if (enqueue(ticket)) {
                return ticket;
            } else {
                refused++;
            }
        }
        ticket.decide(admitted);
        return ticket;
    }

    /** Applies new settings. A lower limit holds at once, though running requests finish. A higher one may ramp up. */
    public State change(UnaryOperator<EntranceLimits> change) {
        synchronized (this) {
            limits = change.apply(limits);
            int target = target(limits);
            holdingBack = false;
            if (target > limit && target != NO_LIMIT && limits.rampStep() > 0) {
                PoolPressure ramp = new PoolPressure();
                pressure = ramp;
                armRamp(ramp);
            } else {
                pressure = null;
                limit = target;
            }
        }
        admitWaiters();
        return state();
    }

    public synchronized State state() {
        return new State(limits, isLimited() ? limit : null, holdingBack, active, waiting.size(), refused);
    }

    @Override
    public void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {
        PoolPressure ramp = pressure;
        if (ramp != null) {
            ramp.record(pool, waitNanos, outcome != PoolOutcome.ACQUIRED);
        }
    }

    private static int target(EntranceLimits limits) {
        Integer most = limits.maxConcurrent();
        return most == null ? NO_LIMIT : most;
    }

    private void armRamp(PoolPressure ramp) {
        clock.arm(clock.nanoTime() + Nanos.of(limits.rampInterval()), () -> rampUp(ramp));
    }

    private void rampUp(PoolPressure ramp) {
        synchronized (this) {
            if (pressure != ramp) {
                return;
            }
            holdingBack = ramp.hasRisen();
            if (!holdingBack) {
                limit += Math.min(limits.rampStep(), target(limits) - limit);
            }
            if (limit < target(limits)) {
                armRamp(ramp);
            } else {
                pressure = null;
            }
        }
        admitWaiters();
    }

    private void seat(Ticket ticket) {
        ticket.seated = true;
        active++;
    }

    private boolean enqueue(Ticket ticket) {
        long patience = Math.min(Nanos.of(limits.maxWait()), ticket.step.remainingNanos());
        if (patience <= 0 || waiting.size() >= limits.maxWaiting()) {
            return false;
        }
        waiting.add(ticket);
        ticket.alarm = clock.arm(clock.nanoTime() + patience, () -> giveUp(ticket));
        return true;
    }

    private void giveUp(Ticket ticket) {
        synchronized (this) {
            if (!waiting.remove(ticket)) {
                return;
            }
            refused++;
        }
        ticket.decide(false);
    }

    private void admitWaiters() {
        List<Ticket> admitted;
        synchronized (this) {
            admitted = seatWaiters();
        }
        admitted.forEach(ticket -> ticket.decide(true));
    }

    /** They are told outside the lock, because telling them runs the adapter's code. */
    private List<Ticket> seatWaiters() {
        List<Ticket> seated = new ArrayList<>();
        for (Iterator<Ticket> queue = waiting.iterator(); active < limit && queue.hasNext(); ) {
            Ticket next = queue.next();
            queue.remove();
            seat(next);
            seated.add(next);
        }
        return seated;
    }

    /** One request's place, inside or in the queue. */
    public final class Ticket implements AutoCloseable {

        private final Step step;
        private final CompletableFuture<Boolean> decision = new CompletableFuture<>();
        private Clock.@Nullable Alarm alarm;
        private boolean seated;

        private Ticket(Step step) {
            this.step = step;
        }

        /** Whether the request may run. It can complete on the timer's thread, or on another request's. */
        public CompletableFuture<Boolean> decision() {
            return decision;
        }

        /** Reports that the request was turned away, and returns the exception to throw. */
        public RuntimeException refusal() {
            return step.refused(Phase.ARRIVAL, "'deadline.server.max-concurrent' requests are running");
        }

        /** Gives up the place. Safe to repeat. */
        @Override
        public void close() {
            boolean undecided;
            List<Ticket> admitted;
            synchronized (Entrance.this) {
                undecided = waiting.remove(this);
                if (seated) {
                    seated = false;
                    active--;
                }
                admitted = seatWaiters();
            }
            if (undecided) {
                endWait();
            }
            admitted.forEach(ticket -> ticket.decide(true));
        }

        private void decide(boolean admitted) {
            endWait();
            decision.complete(admitted);
        }

        private void endWait() {
            if (alarm != null) {
                alarm.cancel();
            }
            step.end();
        }
    }
}
