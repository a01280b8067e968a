package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.OpenLoop;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Visit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Customers who read, ask for quotes and order at the gateway, from construction until {@link #close()}. */
final class Traffic implements AutoCloseable {

    static final String CALM = "between faults";

    private static final int PER_SECOND = 15;
    private static final Duration AMPLE = Duration.ofSeconds(2);
    private static final Duration USUAL = Duration.ofMillis(500);

    /** Budgets up to this run out all along a healthy request's way. */
    private static final int SHORT_MILLIS = 100;

    /** Far beyond any budget, yet shorter than the longest fault: a read that takes this long has hung. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** An order that has written is left to finish, so it may wait out the longest fault and a library's timeout. */
    private static final Duration PATIENCE_TO_ORDER = Duration.ofSeconds(90);

    private static final Duration LONGEST_RECOVERY = Duration.ofMinutes(1);

    private final Shop shop;
    private final Ledger ledger;
    private final Random random = new Random(1);
    private final AtomicLong seeds = new AtomicLong();
    private final Queue<Map.Entry<String, CompletableFuture<Visit>>> sent = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> steadyLoad;
    private volatile String label = CALM;
    private volatile boolean closed;

    Traffic(Shop shop, Ledger ledger) {
        this.shop = shop;
        this.ledger = ledger;
        this.steadyLoad = CompletableFuture.runAsync(this::sendUntilClosed, task -> new Thread(task).start());
    }

    /** Customers who ask for the longest budget. */
    static Customers patient(Shop shop) {
        return new Customers(shop.gateway(), AMPLE, PATIENCE_TO_ORDER);
    }

    /** Names the row of the report that counts requests from now on. */
    void label(String label) {
        this.label = label;
    }

    /** Sends for {@code length}, on top of the steady load. */
    void send(int perSecond, Duration length) {
        var unused = new OpenLoop(perSecond, length, seeds.incrementAndGet()).run(due -> {
            CompletableFuture<Visit> visit = visit(due);
            sent.add(Map.entry(label, visit));
            return visit;
        });
    }

    /** Returns once both venues give a quote and an order goes through. */
    static void awaitRecovery(Shop shop, Ledger ledger, String fault) throws InterruptedException {
        Customers customers = patient(shop);
        long start = System.nanoTime();
        while (!(customers.get(shop.arena().quote()).join().succeeded()
                && customers.get(shop.theatre().quote()).join().succeeded()
                && ledger.order(customers).join().succeeded())) {
            if (System.nanoTime() - start > LONGEST_RECOVERY.toNanos()) {
                throw new IllegalStateException("The shop did not recover from: " + fault);
            }
            Thread.sleep(200);
        }
    }

    /** Waits for the replies, prints them by fault, and returns what was wrong. */
    List<String> audit() {
        Map<String, List<Visit>> byLabel = new LinkedHashMap<>();
        sent.forEach(request -> byLabel.computeIfAbsent(request.getKey(), first -> new ArrayList<>())
                .add(request.getValue().join()));
        List<String> findings = new ArrayList<>();
        String row = "%-26s %8s %8s %8s %8s %8s %12s%n";
        System.out.printf("%n" + row, "During", "requests", "2xx", "503/504", "other", "no reply", "longest, ms");
        byLabel.forEach((during, visits) -> {
            long succeeded = count(visits, Visit::succeeded);
            long outOfTime = count(visits, visit -> visit.status() == 503 || visit.status() == 504);
            long noReply = count(visits, visit -> visit.status() == Visit.NO_REPLY);
            long other = visits.size() - succeeded - outOfTime - noReply;
            long longest = (long)
                    visits.stream().mapToDouble(Visit::waitedMillis).max().orElseThrow();
            System.out.printf(row, during, visits.size(), succeeded, outOfTime, other, noReply, longest);
            if (count(visits, Traffic::hung) > 0) {
                findings.add("A request hung during: " + during);
            }
            if (!during.equals(CALM)
                    && count(visits, visit -> !visit.succeededInTime() && visit.budgetMillis() > SHORT_MILLIS) == 0) {
                findings.add("No customer noticed: " + during);
            }
        });
        return findings;
    }

    @Override
    public void close() {
        closed = true;
        steadyLoad.join();
    }

    private void sendUntilClosed() {
        while (!closed) {
            send(PER_SECOND, Duration.ofSeconds(1));
        }
    }

    private CompletableFuture<Visit> visit(long due) {
        Duration budget = switch (random.nextInt(4)) {
            case 0 -> Duration.ofMillis(random.nextInt(SHORT_MILLIS));
            case 1 -> AMPLE;
            default -> USUAL;
        };
        Customers customers = new Customers(shop.gateway(), budget, PATIENCE);
        return switch (random.nextInt(5)) {
            case 0 -> customers.get(shop.arena().event(), due);
            case 1 -> customers.get(shop.arena().quote(), due);
            case 2 -> customers.get(shop.theatre().quote(), due);
            default -> ledger.order(new Customers(shop.gateway(), budget, PATIENCE_TO_ORDER));
        };
    }

    private static boolean hung(Visit visit) {
        return visit.status() == Visit.NO_REPLY && visit.waitedMillis() >= PATIENCE.toMillis();
    }

    private static long count(List<Visit> visits, Predicate<Visit> test) {
        return visits.stream().filter(test).count();
    }
}
