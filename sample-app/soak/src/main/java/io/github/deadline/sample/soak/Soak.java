package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code mvn -q -Psoak}: the shop on PostgreSQL, Redis and RabbitMQ, under load and one fault after another. */
public final class Soak {

    /** Each round's faults last the next of these. The last outlasts HikariCP's own timeout of 30 s. */
    private static final List<Duration> HOLDS =
            List.of(Duration.ofSeconds(3), Duration.ofSeconds(10), Duration.ofSeconds(35));

    /** A shorter soak has no time for a JVM to start five times. */
    private static final Duration TIME_FOR_ALL_RESTARTS = Duration.ofMinutes(3);

    private final Shop shop;
    private final Ledger ledger;
    private final Traffic traffic;
    private final Faults faults;
    private final long start = System.nanoTime();

    private Soak(Shop shop, Ledger ledger, Traffic traffic, Faults faults) {
        this.shop = shop;
        this.ledger = ledger;
        this.traffic = traffic;
        this.faults = faults;
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 1 || !args[0].matches("[1-9]\\d{0,2}")) {
            throw new IllegalArgumentException("-Dminutes is a whole number from 1 to 999, but is " + List.of(args));
        }
        List<String> findings = run(Duration.ofMinutes(Integer.parseInt(args[0])));
        findings.forEach(finding -> System.out.println("FAILED: " + finding));
        System.out.println(findings.isEmpty() ? "The soak passed." : "The logs are in sample-app/demo/target/logs.");
        System.exit(findings.isEmpty() ? 0 : 1);
    }

    /** Prints a report, and returns what was wrong. Each kind of fault happens once, even if that takes longer. */
    static List<String> run(Duration length) throws Exception {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        try (TcpProxy network = TcpProxy.to(database.server().port());
                Messaging messaging = new Messaging();
                Shop shop = new Shop(settings(database, network, messaging))) {
            shop.warmUp(10);
            Ledger ledger = new Ledger(shop.arena(), Traffic.patient(shop));
            // The first order opens the connection to the broker, whose threads belong to the base.
            Traffic.awaitRecovery(shop, ledger, "start-up");
            Resources resources = new Resources(shop, database);
            Traffic traffic = new Traffic(shop, ledger);
            try (traffic) {
                Faults faults = new Faults(shop, traffic, database.server(), network, messaging);
                new Soak(shop, ledger, traffic, faults).play(length);
            }
            List<String> findings = new ArrayList<>(traffic.audit());
            // Resources first: once they are at rest, no write is still on its way.
            findings.addAll(resources.audit());
            findings.addAll(ledger.audit(database));
            findings.addAll(Splits.audit(database, messaging, ledger));
            return findings;
        }
    }

    /** Two libraries' bounded stores are made small, since a leak of their size could hide behind them. */
    private static Map<String, String> settings(TestDatabase database, TcpProxy network, Messaging messaging) {
        Map<String, String> settings = new HashMap<>(messaging.settings());
        settings.putAll(Map.of(
                "spring.datasource.url", database.url(network),
                "spring.datasource.username", database.user(),
                "server.tomcat.processor-cache", "4",
                "resilience4j.timelimiter.instances.orders.event-consumer-buffer-size", "1",
                "resilience4j.retry.instances.orders.event-consumer-buffer-size", "1",
                "resilience4j.retry.instances.inventory.event-consumer-buffer-size", "1",
                "resilience4j.retry.instances.venues.event-consumer-buffer-size", "1"));
        return settings;
    }

    private void play(Duration length) throws InterruptedException {
        // A new process forgets its leaks. So restarts come first, and a caller's before those of its callee.
        if (length.compareTo(TIME_FOR_ALL_RESTARTS) >= 0) {
            shutDown(shop.gateway());
            kill(shop.orders());
            shutDown(shop.orders());
            shutDown(shop.inventory());
        } else {
            shutDown(shop.orders());
        }
        kill(shop.inventory());

        List<Map.Entry<String, Faults.Timed>> round = faults.round();
        for (int i = 0; i < round.size() || elapsed().compareTo(length) < 0; i++) {
            Duration planned = HOLDS.get(i / round.size() % HOLDS.size());
            Duration hold = elapsed().plus(planned).compareTo(length) < 0 ? planned : HOLDS.get(0);
            Map.Entry<String, Faults.Timed> fault = round.get(i % round.size());
            endure(fault.getKey(), () -> fault.getValue().last(hold));
        }
        System.out.printf("%4d s  the load ends%n", elapsed().toSeconds());
    }

    private void shutDown(Service service) throws InterruptedException {
        endure("graceful shutdown", () -> faults.shutDown(service));
    }

    private void kill(Service service) throws InterruptedException {
        endure("killed service", () -> faults.kill(service));
    }

    private void endure(String name, Fault fault) throws InterruptedException {
        System.out.printf("%4d s  %s%n", elapsed().toSeconds(), name);
        traffic.label(name);
        fault.happen();
        shop.endFaults();
        Traffic.awaitRecovery(shop, ledger, name);
        traffic.label(Traffic.CALM);
        Thread.sleep(1000);
        // The services keep their spans until someone collects them.
        shop.collectSpans();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private interface Fault {
        void happen() throws InterruptedException;
    }
}
