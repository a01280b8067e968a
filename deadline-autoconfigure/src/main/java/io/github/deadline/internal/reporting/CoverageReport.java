package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Coverage;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Which of the application's clients, pools, executors and retry layers obey the budget. */
public final class CoverageReport {

    /** Prototype beans and registries can keep adding names. */
    private static final int MOST_BEANS = 1000;

    private static final int MOST_GAPS_NAMED = 5;

    private static final Coverage UNCOVERED = Coverage.notCovered(
            Coverage.Kind.CLIENT,
            "It is on the class path, and the starter neither ends its waits nor sees its writes",
            "Give it short timeouts of its own");

    private final SortedMap<String, Coverage> beans = new TreeMap<>();

    private final SortedSet<String> uncovered = new TreeSet<>();

    /** Drops the well-known clients that an integration has turned out to cover. */
    public synchronized void removeUncovered(Predicate<String> isCovered) {
        uncovered.removeIf(isCovered);
    }

    /** Notes a well-known client on the class path. It is listed and counted, but is no gap to be closed. */
    public synchronized void addUncovered(String client) {
        uncovered.add(client);
    }

    synchronized void put(String beanName, Coverage coverage) {
        if (beans.size() < MOST_BEANS || beans.containsKey(beanName)) {
            beans.put(beanName, coverage);
        }
    }

    /** Every bean and well-known client, by name. */
    public synchronized SortedMap<String, Coverage> beans() {
        SortedMap<String, Coverage> all = new TreeMap<>(beans);
        uncovered.forEach(client -> all.putIfAbsent(client, UNCOVERED));
        return all;
    }

    /** The beans that are not enforced, by name. */
    public synchronized Map<String, Coverage> gaps() {
        Map<String, Coverage> gaps = new TreeMap<>(beans);
        gaps.values().removeIf(coverage -> coverage.level() == Coverage.Level.ENFORCED);
        return gaps;
    }

    /** One line for the start-up log. */
    public synchronized String summary() {
        Map<String, Coverage> gaps = gaps();
        String covered = (beans.size() - gaps.size()) + " of " + beans.size() + " beans that wait obey the budget";
        if (!uncovered.isEmpty()) {
            covered += "; " + uncovered.size() + (uncovered.size() == 1 ? " other client does" : " other clients do")
                    + " not (" + String.join(", ", uncovered) + ")";
        }
        if (gaps.isEmpty()) {
            return covered;
        }
        List<String> named = gaps.keySet().stream().limit(MOST_GAPS_NAMED).toList();
        return covered + "; the 'deadline' endpoint has the fix for " + String.join(", ", named)
                + (gaps.size() > named.size() ? " and more" : "");
    }
}
