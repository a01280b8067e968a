package io.github.deadline.differential;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that one deployment showed of a run: the replies by handler, how often each mark was written, the steps whose
 * state a bystander met, and the bystanders that failed.
 */
record Observed(
        Map<Integer, Reply> replies,
        Map<Integer, Long> marks,
        Set<Integer> leftovers,
        List<String> failedBystanders,
        Journal journal) {

    /** A header or field that is absent is empty. */
    record Reply(int status, String phase, String effectsHeader, String effectsField) {

        @Override
        public String toString() {
            return (status + " " + phase + " " + effectsHeader).trim().replace("  ", " ");
        }
    }

    /** The marks of {@code steps} that were written. */
    List<Integer> written(List<Step> steps) {
        return Step.marks(steps).stream().filter(marks::containsKey).toList();
    }
}
