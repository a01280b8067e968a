package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.TimeSpent;
import java.util.StringJoiner;

/** Where a request's time has gone so far, as a W3C {@code Server-Timing} header. */
final class ServerTiming {

    static final String HEADER = "Server-Timing";

    private ServerTiming() {}

    static String of(Budget budget) {
        StringJoiner metrics = new StringJoiner(", ");
        for (TimeSpent.Part part : budget.request().timeParts()) {
            String dependency = part.dependency();
            String description =
                    dependency == null ? "" : ";desc=\"" + dependency.replaceAll("[^\\w.:\\[\\]-]", "_") + "\"";
            metrics.add(part.kind() + description + ";dur=" + Math.round(part.nanos() / 1e5) / 10.0);
        }
        return metrics.toString();
    }
}
