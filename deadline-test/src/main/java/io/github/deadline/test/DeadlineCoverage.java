package io.github.deadline.test;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.reporting.CoverageReport;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.beans.factory.BeanFactory;

/** Fails a build when a client, pool, executor or retry layer would wait past the budget. */
public final class DeadlineCoverage {

    private DeadlineCoverage() {}

    /**
     * Checks the beans that {@code application} has created so far.
     *
     * @param accepted names of beans whose gaps are known and tolerated
     * @throws AssertionError naming each other gap with its reason and fix
     */
    public static void assertNoGaps(BeanFactory application, String... accepted) {
        CoverageReport report =
                application.getBeanProvider(CoverageReport.class).getIfAvailable();
        if (report == null) {
            throw new AssertionError("The starter is not running here, so nothing is covered. "
                    + "Is 'deadline.enabled' false, or is this a slice test without @AutoConfigureDeadline?");
        }
        Map<String, Coverage> gaps = report.gaps();
        gaps.keySet().removeAll(List.of(accepted));
        if (!gaps.isEmpty()) {
            throw new AssertionError(gaps.entrySet().stream()
                    .map(gap -> "\n  " + gap.getKey() + ": " + gap.getValue().reason() + "\n    Fix: "
                            + gap.getValue().fix())
                    .collect(Collectors.joining("", "These beans can wait past the budget:", "")));
        }
    }
}
