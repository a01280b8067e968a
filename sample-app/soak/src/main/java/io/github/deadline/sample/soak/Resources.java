package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the shop holds when it is idle: at construction, and again at the audit. */
final class Resources {

    private static final String INTERNAL = "io.github.deadline.internal.";
    private static final String PERMIT = INTERNAL + "policy.admission.Ticket";
    private static final String REQUEST = INTERNAL + "budget.RequestState";
    private static final String TIMER = INTERNAL + "time.WheelSlot$Entry";

    /** Longer than HikariCP goes on trying for a borrower who has left, and than the starter's threads then linger. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(75);

    /** For classes, caches and meters that only a fault brings into use. */
    private static final long HEAP_SLACK_KILOBYTES = 6 * 1024;

    /**
     * Resilience4j keeps the last failure of a retry and of a time limiter, and Reactor Netty's pool keeps the call
     * that opened it. Each refers to its request.
     */
    private static final long REMEMBERED_REQUESTS = 3;

    /** Such a request still refers to the permits and alarms that it has used: its handler's, and each attempt's. */
    private static final long SPENT_PARTS = 6;

    /** For threads that libraries start on first use. */
    private static final long THREAD_SLACK = 4;

    /** Inventory's {@code max-concurrent}. */
    private static final int VENUE_PERMITS = 50;

    private static final String SESSIONS =
            "select count(*) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
                    + " and backend_type = 'client backend'";

    private final Shop shop;
    private final TestDatabase database;
    private final Map<String, Long> base;

    Resources(Shop shop, TestDatabase database) throws SQLException {
        this.shop = shop;
        this.database = database;
        Census.requireLoaded(shop.inventory(), PERMIT, REQUEST, TIMER);
        this.base = read().stream().collect(Collectors.toMap(Reading::name, Reading::value));
    }

    /** Waits for all to be back at its base, prints it, and returns what is not. */
    List<String> audit() throws SQLException, InterruptedException {
        long start = System.nanoTime();
        List<Reading> readings;
        do {
            Thread.sleep(4000);
            readings = read();
        } while (readings.stream().anyMatch(this::isHigh) && System.nanoTime() - start < LONGEST_REST.toNanos());

        String row = "%-44s %8s %8s %8s%n";
        System.out.printf("%n" + row, "At rest", "before", "after", "allowed");
        readings.forEach(now -> System.out.printf(row, now.name, base(now), now.value, allowed(now)));
        List<String> findings = new ArrayList<>();
        readings.stream()
                .filter(this::isHigh)
                .forEach(now -> findings.add(now.name + ": " + now.value + ", where " + allowed(now) + " is allowed"));
        long missing = missingVenuePermits();
        System.out.printf("%d of the arena's %d permits are missing.%n", missing, VENUE_PERMITS);
        if (missing > 0) {
            findings.add("Calls to the arena have lost " + missing + " permits");
        }
        return findings;
    }

    /** A semaphore's permits are no objects, so this takes them all at once and counts the refusals. */
    private long missingVenuePermits() {
        shop.arena().become(Venue.Condition.taking(800));
        Customers customers = new Customers(shop.inventory(), LONGEST_REST, LONGEST_REST);
        return Stream.generate(() -> customers.get(shop.arena().event() + "/price"))
                .limit(VENUE_PERMITS)
                .toList()
                .stream()
                .filter(visit -> visit.join().body().contains("bulkhead"))
                .count();
    }

    private boolean isHigh(Reading reading) {
        return reading.value > allowed(reading);
    }

    private long allowed(Reading reading) {
        return reading.allowedByBase.applyAsLong(base(reading));
    }

    private long base(Reading reading) {
        return Objects.requireNonNull(base.get(reading.name));
    }

    private List<Reading> read() throws SQLException {
        List<Reading> readings = new ArrayList<>();
        readings.add(Reading.none("open spans", shop.collectSpans().open()));
        readings.add(Reading.nearBase("database: sessions", Sql.count(database, SESSIONS), 0));
        readings.add(
                Reading.none("database: sessions not idle", Sql.count(database, SESSIONS + " and state <> 'idle'")));
        for (Service service : List.of(shop.gateway(), shop.orders(), shop.inventory())) {
            read(service, readings);
        }
        return readings;
    }

    private void read(Service service, List<Reading> readings) {
        Census census = new Census(service);
        if (service != shop.gateway()) {
            readings.add(Reading.none(service + ": connections lent or awaited", census.loans()));
        }
        long requests = census.instances(REQUEST);
        readings.add(new Reading(service + ": permits", census.instances(PERMIT), base -> SPENT_PARTS * requests));
        readings.add(new Reading(service + ": timers", census.instances(TIMER), base -> SPENT_PARTS * requests));
        readings.add(new Reading(service + ": requests", requests, base -> REMEMBERED_REQUESTS));
        List<String> threads = census.threads();
        long workers = threads.stream()
                .filter(name -> name.matches("deadline-(?!idempotency).+-\\d+"))
                .count();
        readings.add(Reading.none(service + ": the starter's workers", workers));
        readings.add(Reading.nearBase(service + ": other threads", threads.size() - workers, THREAD_SLACK));
        readings.add(Reading.nearBase(service + ": live heap, KB", census.heapKilobytes(), HEAP_SLACK_KILOBYTES));
    }

    private record Reading(String name, long value, LongUnaryOperator allowedByBase) {

        static Reading none(String name, long value) {
            return new Reading(name, value, base -> 0L);
        }

        static Reading nearBase(String name, long value, long slack) {
            return new Reading(name, value, base -> base + slack);
        }
    }
}
