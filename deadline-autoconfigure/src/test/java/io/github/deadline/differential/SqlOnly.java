package io.github.deadline.differential;

import java.util.List;
import java.util.Map;

/** No further servers, and a cache in memory. */
final class SqlOnly implements Backends {

    @Override
    public Map<String, Object> settings() {
        return Map.of();
    }

    @Override
    public List<Class<?>> beans() {
        return List.of(PlainWiring.class);
    }

    @Override
    public List<Integer> marks() {
        return List.of();
    }
}
