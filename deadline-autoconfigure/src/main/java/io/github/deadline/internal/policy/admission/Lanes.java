package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.RequestState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lanes of one gate. A route has one for each weight that its callers give it. Guarded by the gate's lock. */
final class Lanes {

    private static final int MOST = 1024;

    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
    private final Lane overflow = new Lane();

    /** Ask before taking the lock, since finding the route runs the container's code. */
    static String keyOf(RequestState request) {
        return request.weight() == 1 ? request.route() : request.route() + " *" + request.weight();
    }

    Lane obtain(String key) {
        return lanes.size() < MOST ? lanes.computeIfAbsent(key, name -> new Lane()) : lanes.getOrDefault(key, overflow);
    }

    /** Needs no lock. */
    @Nullable
    Lane find(String key) {
        return lanes.get(key);
    }

    boolean areSeveral() {
        return lanes.size() > 1;
    }

    List<Lane> all() {
        return Stream.concat(lanes.values().stream(), Stream.of(overflow)).toList();
    }
}
