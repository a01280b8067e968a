package io.github.deadline.differential;

import java.util.List;
import java.util.stream.Stream;

/** A request: what its handler does, its budget, and how long after the start of its wave it is sent. */
record Handler(int id, boolean safe, List<Step> steps, int budgetMillis, int delayMillis) {

    Stream<Step> all() {
        return Step.all(steps);
    }

    @Override
    public String toString() {
        return (safe ? "GET" : "POST") + " with " + budgetMillis + " ms " + Step.describe(steps);
    }
}
