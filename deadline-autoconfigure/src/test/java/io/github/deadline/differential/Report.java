package io.github.deadline.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tallies a run's outcomes and violations, and shows the smallest handlers of each kind of violation. */
final class Report {

    static final String TURNED_AWAY = "turned away";
    static final String STOPPED_GET = "GET stopped in its handler";
    static final String STOPPED_POST = "POST stopped in its handler";
    static final String FINISHED_LATE = "finished late";

    private static final int EXAMPLES = 3;

    private final Map<String, Integer> outcomes = new TreeMap<>();
    private final Map<String, List<Judge>> violations = new TreeMap<>();
    private int violators;
    private int fromLostTransaction;
    private int onClosedConnection;

    Report(List<Handler> handlers, Observed stock, Observed starter) {
        for (Handler handler : handlers) {
            outcomes.merge(outcome(handler, starter), 1, Integer::sum);
            Judge judge = new Judge(handler, stock, starter);
            var kinds = judge.violations();
            kinds.forEach(kind ->
                    violations.computeIfAbsent(kind, key -> new ArrayList<>()).add(judge));
            violators += kinds.isEmpty() ? 0 : 1;
            fromLostTransaction += judge.wroteFromLostTransaction() ? 1 : 0;
            onClosedConnection += judge.cleanedUpOnClosedConnection() ? 1 : 0;
        }
    }

    /** The handler's own running time says what is late, since a busy machine delays every reply. */
    private static String outcome(Handler handler, Observed starter) {
        Long millis = starter.journal().millis.get(handler.id());
        if (millis == null) {
            return TURNED_AWAY;
        }
        if (starter.replies().get(handler.id()).status() == 200) {
            return millis > handler.budgetMillis() ? FINISHED_LATE : "finished in time";
        }
        return handler.safe() ? STOPPED_GET : STOPPED_POST;
    }

    int count(String outcome) {
        return outcomes.getOrDefault(outcome, 0);
    }

    int violators() {
        return violators;
    }

    int knownLosses() {
        return fromLostTransaction + onClosedConnection;
    }

    String tally() {
        Map<String, Integer> counts = new TreeMap<>();
        violations.forEach((kind, judges) -> counts.put(kind, judges.size()));
        return "%s; %d with violations %s; %d wrote from a lost transaction, %d cleaned up on a closed connection"
                .formatted(outcomes, violators, counts, fromLostTransaction, onClosedConnection);
    }

    String examples() {
        StringBuilder text = new StringBuilder();
        violations.forEach((kind, judges) -> {
            text.append("\n").append(kind).append(": ").append(judges.size());
            judges.stream()
                    .sorted(Comparator.comparingLong(Judge::size))
                    .limit(EXAMPLES)
                    .forEach(judge -> text.append("\n   ").append(judge));
        });
        return text.append("\n").toString();
    }
}
