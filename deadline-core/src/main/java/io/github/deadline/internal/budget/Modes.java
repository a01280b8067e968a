package io.github.deadline.internal.budget;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where budgets are enforced and where only observed. It can change while running; work under way keeps its mode. */
public final class Modes {

    private final Table configured;
    private volatile Table current;

    /** True stands for enforce. A route overrides the application's mode, and a dependency its caller's route. */
    public record Table(boolean application, Map<String, Boolean> routes, Map<String, Boolean> dependencies) {

        /** The key that covers each dependency with no entry of its own. */
        public static final String ANY_DEPENDENCY = "default";
    }

    public Modes(Table configured) {
        this.configured = configured;
        this.current = configured;
    }

    public static Modes everywhere(boolean enforcing) {
        return new Modes(new Table(enforcing, Map.of(), Map.of()));
    }

    public Table current() {
        return current;
    }

    /** Replaces the modes of all routes and dependencies too, so that one call is a reliable off switch. */
    public synchronized void setEverywhere(boolean enforcing) {
        current = new Table(enforcing, Map.of(), Map.of());
    }

    public synchronized void setRoute(String route, boolean enforcing) {
        current = new Table(current.application, with(current.routes, route, enforcing), current.dependencies);
    }

    public synchronized void setDependency(String dependency, boolean enforcing) {
        current = new Table(current.application, current.routes, with(current.dependencies, dependency, enforcing));
    }

    /** Returns to the configured modes. */
    public synchronized void reset() {
        current = configured;
    }

    boolean enforcesRoute(@Nullable String route) {
        Table table = current;
        return route == null ? table.application : table.routes.getOrDefault(route, table.application);
    }

    boolean enforcesDependency(String dependency, boolean callerEnforces) {
        Map<String, Boolean> modes = current.dependencies;
        return modes.getOrDefault(dependency, modes.getOrDefault(Table.ANY_DEPENDENCY, callerEnforces));
    }

    private static Map<String, Boolean> with(Map<String, Boolean> modes, String name, boolean enforcing) {
        Map<String, Boolean> changed = new HashMap<>(modes);
        changed.put(name, enforcing);
        return Map.copyOf(changed);
    }
}
