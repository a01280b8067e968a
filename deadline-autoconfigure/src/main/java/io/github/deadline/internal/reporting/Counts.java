package io.github.deadline.internal.reporting;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Sums by name. Past a limit, new names are added up as {@link ByName#OTHER}. Not thread-safe. */
final class Counts implements SlidingWindow.Tally<Counts> {

    private final Map<String, long[]> sums = new HashMap<>();

    void add(String name, long amount) {
        long[] sum = sums.get(name);
        if (sum == null) {
            sum = sums.computeIfAbsent(sums.size() < ByName.MOST_NAMES ? name : ByName.OTHER, key -> new long[1]);
        }
        sum[0] += amount;
    }

    @Override
    public void add(Counts other) {
        other.sums.forEach((name, sum) -> add(name, sum[0]));
    }

    long total() {
        return sums.values().stream().mapToLong(sum -> sum[0]).sum();
    }

    SortedMap<String, Long> toMap() {
        SortedMap<String, Long> sorted = new TreeMap<>();
        sums.forEach((name, sum) -> sorted.put(name, sum[0]));
        return sorted;
    }
}
