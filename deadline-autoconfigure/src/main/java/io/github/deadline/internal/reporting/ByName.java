package io.github.deadline.internal.reporting;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One value for each name, made on first use. Past a limit, new names share the value of {@link #OTHER}. */
final class ByName<T> {

    static final int MOST_NAMES = 500;
    static final String OTHER = "other";

    private final Map<String, T> values = new ConcurrentHashMap<>();
    private final Function<String, T> factory;

    ByName(Function<String, T> factory) {
        this.factory = factory;
    }

    T get(String name) {
        T value = values.get(name);
        return value != null ? value : values.computeIfAbsent(values.size() < MOST_NAMES ? name : OTHER, factory);
    }

    <V> SortedMap<String, V> map(Function<T, V> view) {
        SortedMap<String, V> sorted = new TreeMap<>();
        values.forEach((name, value) -> sorted.put(name, view.apply(value)));
        return sorted;
    }
}
