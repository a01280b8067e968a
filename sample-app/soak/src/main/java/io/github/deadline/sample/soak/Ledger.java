package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Venue;
import io.github.deadline.sample.demo.rig.Visit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** What each customer was told of their order, to be held against the database. Every order is for one seat. */
final class Ledger {

    /** As inventory's data.sql has it. */
    private static final long SEATS = 80_000;

    private static final Pattern NO_EFFECTS = Pattern.compile("\"effects\":\\s*\"none(-seen)?\"");
    private static final Executor A_SECOND_LATER = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final Venue venue;
    private final Customers repeaters;
    private final AtomicInteger numbers = new AtomicInteger();
    private final AtomicInteger repeated = new AtomicInteger();
    private final Map<String, CompletableFuture<Told>> told = new ConcurrentHashMap<>();

    Ledger(Venue venue, Customers repeaters) {
        this.venue = venue;
        this.repeaters = repeaters;
    }

    /** Orders for a new customer, and gives the first reply. One who is left in doubt asks again with the same key. */
    CompletableFuture<Visit> order(Customers customers) {
        String customer = "customer-" + numbers.incrementAndGet();
        CompletableFuture<Visit> first = customers.order(venue, customer);
        told.put(customer, first.thenCompose(visit -> conclude(customer, visit)));
        return first;
    }

    /** Prints the counts, and returns what was wrong. */
    List<String> audit(TestDatabase database) throws SQLException {
        told.values().forEach(CompletableFuture::join);
        Map<String, Long> rows = Sql.counts(database, "select customer, count(*) from orders group by customer");
        List<String> findings = new ArrayList<>();
        told.forEach((customer, answer) -> {
            long found = rows.getOrDefault(customer, 0L);
            if (found < answer.join().fewestRows || found > answer.join().mostRows) {
                findings.add("The order of " + customer + " is " + answer.join() + ", and has " + found + " rows");
            }
        });
        long acknowledged = count(Told.ACKNOWLEDGED);
        long refused = count(Told.REFUSED);
        long inDoubt = count(Told.IN_DOUBT);
        long orders = Sql.count(database, "select count(*) from orders");
        long reserved = Sql.count(database, "select count(*) from reservations");
        long taken = SEATS - Sql.count(database, "select seats_left from events where id = 1");
        System.out.printf(
                "%nOrders: %d acknowledged, %d refused, %d in doubt; %d were sent twice.%n"
                        + "Rows: %d orders, %d reservations, %d seats taken.%n",
                acknowledged, refused, inDoubt, repeated.get(), orders, reserved, taken);
        if (taken != reserved) {
            findings.add("A transaction was split: " + taken + " seats are taken for " + reserved + " reservations");
        }
        // A crash between an order's two writes leaves a seat with no order, but then its customer is in doubt.
        if (reserved < orders || reserved > acknowledged + inDoubt) {
            findings.add(reserved + " reservations do not match the orders");
        }
        if (acknowledged == 0 || refused == 0) {
            findings.add("The soak proves nothing without both acknowledged and refused orders");
        }
        return findings;
    }

    /**
     * Whether a crash or a lost connection ended this customer's order, as it would have without the starter. The key
     * replays the first answer: 409 if its process died, 502 for an error, and 503 or 504 if a deadline stopped it.
     */
    boolean brokeDown(String customer) {
        int status = repeaters.order(venue, customer).join().status();
        return status == 409 || status == 502;
    }

    private CompletableFuture<Told> conclude(String customer, Visit first) {
        if (first.succeeded()) {
            return CompletableFuture.completedFuture(Told.ACKNOWLEDGED);
        }
        if (NO_EFFECTS.matcher(first.body()).find()) {
            return CompletableFuture.completedFuture(Told.REFUSED);
        }
        repeated.incrementAndGet();
        // A refusal of the repeat says nothing of the first attempt.
        return CompletableFuture.completedFuture(customer)
                .thenComposeAsync(same -> repeaters.order(venue, same), A_SECOND_LATER)
                .thenApply(second -> second.succeeded() ? Told.ACKNOWLEDGED : Told.IN_DOUBT);
    }

    private long count(Told answer) {
        return told.values().stream().filter(each -> each.join() == answer).count();
    }

    private enum Told {
        ACKNOWLEDGED(1, 1),
        REFUSED(0, 0),
        IN_DOUBT(0, 1);

        private final int fewestRows;
        private final int mostRows;

        Told(int fewestRows, int mostRows) {
            this.fewestRows = fewestRows;
            this.mostRows = mostRows;
        }
    }
}
