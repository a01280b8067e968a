package io.github.deadline.internal.policy.admission;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The borrows that a gate has let in. They hold a connection, or wait for one inside the pool. */
final class Permits {

    private final Set<Ticket> holders = new LinkedHashSet<>();
    private int nesting;

    /** Requests that take a second connection are never given all of them, or each would wait for the others. */
    boolean hasRoomFor(Ticket ticket, int size) {
        return holders.size() < size && (!ticket.nests || nesting == 0 || nesting + 1 < size);
    }

    int costlierThan(long cost) {
        return (int) holders.stream().filter(holder -> holder.cost > cost).count();
    }

    void add(Ticket ticket) {
        holders.add(ticket);
        ticket.visit.permits++;
        nesting += ticket.nests ? 1 : 0;
    }

    /** Safe to repeat, since a holder that was taken for lost may have been just about to release. */
    void remove(Ticket ticket) {
        if (holders.remove(ticket)) {
            ticket.visit.permits--;
            nesting -= ticket.nests ? 1 : 0;
        }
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

    /** Looks at one holder, each in turn, and returns it if its connection went back without a release. */
    @Nullable
    Ticket findLost() {
        if (holders.isEmpty()) {
            return null;
        }
        Ticket holder = holders.iterator().next();
        holders.remove(holder);
        holders.add(holder);
        BooleanSupplier returned = holder.returned;
        return returned != null && returned.getAsBoolean() ? holder : null;
    }
}
