package io.github.deadline.internal.policy.admission;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The turns that a gate has let in. They use the resource, or wait inside it. */
final class Permits {

    /** In no order. Each knows its place, which spares a turn the cost of an identity hash. */
    private final List<Ticket> holders = new ArrayList<>();

    private int lookedAt;
    private int outer;
    private double load;
    private long baselines;
    private double allowances;

    /** The load, summed over time. */
    private double loadNanos;

    private long summedUntil;

    // The baselines of all turns that have begun, and of those that have been served.
    private double workBegun;
    private double workServed;
    private volatile int occupying;

    /** The permits that are taken. */
    double load() {
        return load;
    }

    /** The turns that hold a thread or a connection. It may be read without the lock. */
    int occupying() {
        return occupying;
    }

    /**
     * Requests that take a second connection are never given all of them, or each would wait for the others. No more of
     * them begin than the pool can serve on average, so that the second ones need not take turns.
     */
    boolean hasRoomFor(Ticket ticket, double limit, int size) {
        if (load >= limit) {
            return false;
        }
        return !ticket.nests || outer == 0 || outer < Math.min(size - 1, ticket.visit.lane.mostAtOnce(size));
    }

    /** The mean load since {@code holder} was let in. */
    double meanLoadOf(Ticket holder, long now) {
        return now == holder.grantedAt ? load : (loadNanos(now) - holder.loadNanosBefore) / (now - holder.grantedAt);
    }

    private double loadNanos(long now) {
        loadNanos += load * (now - summedUntil);
        summedUntil = now;
        return loadNanos;
    }

    /** Whether the turns under way cost several times as much as this one, on average. */
    boolean dwarf(Ticket ticket) {
        return 4 * ticket.baseline * holders.size() < baselines;
    }

    /** The load of the route of any one holder, which is likely to be the largest. 0 if that is {@code lane}. */
    double loadOfRivalOf(Lane lane) {
        Lane rival = holders.isEmpty() ? lane : holders.get(0).visit.lane;
        return rival.equals(lane) ? 0 : rival.holding * rival.share();
    }

    /** How many times their baseline the turns under way may take. */
    double leeway() {
        return allowances / baselines;
    }

    double workBegun() {
        return workBegun;
    }

    double workServed() {
        return workServed;
    }

    void served(Ticket ticket) {
        workServed += ticket.baseline;
    }

    /** The turns whose time goes into this resource, the oldest first. */
    List<Ticket> busyHere(long now) {
        return holders.stream()
                .filter(holder -> !holder.isHeldUpElsewhere(now))
                .sorted(Comparator.comparingLong(holder -> holder.grantedAt - now))
                .toList();
    }

    int costlierThan(long cost) {
        return (int) holders.stream().filter(holder -> holder.cost > cost).count();
    }

    void add(Ticket ticket, long now) {
        ticket.loadNanosBefore = loadNanos(now);
        ticket.slot = holders.size();
        holders.add(ticket);
        load += ticket.share;
        baselines += ticket.baseline;
        allowances += ticket.claim.allowance();
        workBegun += ticket.baseline;
        ticket.workBegunBefore = workBegun;
        ticket.workServedBefore = workServed;
        ticket.loadBefore = load;
        ticket.occupies = true;
        count(ticket, 1);
        if (ticket.visit.lane.holding == 1) {
            ticket.visit.lane.progressAt = now;
        }
        ticket.outer = ticket.nests && ticket.visit.permits == 0;
        ticket.visit.permits++;
        ticket.visit.lane.newTurns++;
        outer += ticket.outer ? 1 : 0;
    }

    /** Safe to repeat, since a holder that was taken for lost may have been just about to release. */
    void remove(Ticket ticket, long now) {
        loadNanos(now);
        if (ticket.slot >= 0) {
            Ticket last = holders.get(holders.size() - 1);
            holders.set(ticket.slot, last);
            holders.remove(last.slot);
            last.slot = ticket.slot;
            ticket.slot = -1;
            load = holders.isEmpty() ? 0 : load - ticket.share;
            baselines -= ticket.baseline;
            allowances = holders.isEmpty() ? 0 : allowances - ticket.claim.allowance();
            vacate(ticket);
            ticket.visit.permits--;
            outer -= ticket.outer ? 1 : 0;
        }
    }

    /** The turn goes on, but no longer holds a thread. */
    void vacate(Ticket ticket) {
        if (ticket.occupies) {
            ticket.occupies = false;
            count(ticket, -1);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the gate's lock.
    private void count(Ticket ticket, int change) {
        ticket.visit.lane.holding += change;
        occupying += change;
    }

    /** Whether, once {@code nested} waits too, every connection is held by a thread that waits for another. */
    boolean wouldDeadlock(Ticket nested, int size) {
        if (holders.size() < size) {
            return false;
        }
        record Borrower(Visit visit, Thread thread) {}
        Set<Borrower> blocked = new HashSet<>();
        blocked.add(new Borrower(nested.visit, nested.thread));
        for (Ticket holder : holders) {
            if (holder.returned == null) {
                blocked.add(new Borrower(holder.visit, holder.thread));
            }
        }
        return holders.stream()
                        .filter(holder -> holder.returned != null)
                        .filter(holder -> blocked.contains(new Borrower(holder.visit, holder.thread)))
                        .count()
                >= size;
    }

    /** Looks at one holder, each in turn, and returns it if it has ended without a release. */
    @Nullable
    Ticket findLost() {
        if (holders.isEmpty()) {
            return null;
        }
        lookedAt = (lookedAt + 1) % holders.size();
        Ticket holder = holders.get(lookedAt);
        BooleanSupplier returned = holder.returned;
        return returned != null && returned.getAsBoolean() ? holder : null;
    }
}
