package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Who has been turned away from each resource, for as long as that goes on. */
final class Refusals {

    private static final long CALM_AFTER = 30_000 * MILLISECOND;
    private static final int MOST_ROUTES = 100;

    private final Map<Resource, Spell> spells = new HashMap<>();

    private static final class Spell {
        private final SortedMap<String, Long> byRoute = new TreeMap<>();
        private long lastAt;
    }

    synchronized void add(Resource resource, String route, long now) {
        forgetCalm(now);
        Spell spell = spells.computeIfAbsent(resource, key -> new Spell());
        spell.lastAt = now;
        boolean named = spell.byRoute.size() < MOST_ROUTES || spell.byRoute.containsKey(route);
        spell.byRoute.merge(named ? route : "other", 1L, Long::sum);
    }

    synchronized SortedMap<String, Long> at(Resource resource, long now) {
        forgetCalm(now);
        Spell spell = spells.get(resource);
        return spell == null ? new TreeMap<>() : new TreeMap<>(spell.byRoute);
    }

    private void forgetCalm(long now) {
        spells.values().removeIf(spell -> now - spell.lastAt > CALM_AFTER);
    }
}
