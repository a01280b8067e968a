package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** Holds each order's row against its entry in Redis and its event, which no transaction joins to it. */
final class Splits {

    private Splits() {}

    /** Prints the counts, and returns what was wrong. */
    static List<String> audit(TestDatabase database, Messaging messaging, Ledger ledger)
            throws SQLException, IOException, TimeoutException {
        Map<String, String> customers = Sql.pairs(database, "select id, customer from orders");
        List<String> events = messaging.takeAnnounced();
        Set<String> announced = new HashSet<>(events);
        Set<String> counted = new HashSet<>(messaging.counted());
        List<String> findings = new ArrayList<>();
        if (announced.size() < events.size()) {
            findings.add(events.size() - announced.size() + " events were sent twice");
        }
        if (!customers.keySet().containsAll(announced) || !customers.keySet().containsAll(counted)) {
            findings.add("An event or an entry in Redis has no order");
        }
        List<String> split = customers.entrySet().stream()
                .filter(order -> !announced.contains(order.getKey()) || !counted.contains(order.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        List<String> unexplained =
                split.stream().filter(customer -> !ledger.brokeDown(customer)).toList();
        System.out.printf(
                "%d events, %d entries in Redis. A crash or a lost connection split %d orders, and anything else %d.%n",
                events.size(), counted.size(), split.size() - unexplained.size(), unexplained.size());
        unexplained.forEach(
                customer -> findings.add("The order of " + customer + " was split from its event or its entry"));
        return findings;
    }
}
