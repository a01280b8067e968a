package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Coverage;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Which of the application's clients, pools, executors and retry layers obey the budget. */
public final class CoverageReport {

    /** Prototype beans and registries can keep adding names. */
    private static final int MOST_BEANS = 1000;

    private static final int MOST_GAPS_NAMED = 5;

    private final SortedMap<String, Coverage> beans = new TreeMap<>();

    synchronized void put(String beanName, Coverage coverage) {
        if (beans.size() < MOST_BEANS || beans.containsKey(beanName)) {
            beans.put(beanName, coverage);
        }
    }

    /** Every bean, by name. */
    public synchronized SortedMap<String, Coverage> beans() {
        return new TreeMap<>(beans);
    }

    /** The beans that are not enforced, by name. */
    public Map<String, Coverage> gaps() {
        Map<String, Coverage> gaps = beans();
        gaps.values().removeIf(coverage -> coverage.level() == Coverage.Level.ENFORCED);
        return gaps;
    }

    /** One line for the start-up log. */
    public synchronized String summary() {
        Map<String, Coverage> gaps = gaps();
        String covered = (beans.size() - gaps.size()) + " of " + beans.size() + " beans that wait obey the budget";
        if (gaps.isEmpty()) {
            return covered;
        }
        List<String> named = gaps.keySet().stream().limit(MOST_GAPS_NAMED).toList();
        return covered + "; the 'deadline' endpoint has the fix for " + String.join(", ", named)
                + (gaps.size() > named.size() ? " and more" : "");
    }
}
