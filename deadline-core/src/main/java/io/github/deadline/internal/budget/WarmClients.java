package io.github.deadline.internal.budget;

import io.github.deadline.Phase;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The databases and dependencies that an application has used often enough for their clients to be loaded. */
public final class WarmClients {

    private static final int USES = 50;

    /** By dependency or phase, which are both bounded sets. */
    private final Map<String, AtomicInteger> uses = new ConcurrentHashMap<>();

    boolean isWarm(StepRules step) {
        AtomicInteger count = isOfClient(step) ? uses.get(nameOf(step)) : null;
        return count != null && count.get() >= USES;
    }

    void used(StepRules step) {
        if (isOfClient(step) && !isWarm(step)) {
            uses.computeIfAbsent(nameOf(step), name -> new AtomicInteger()).incrementAndGet();
        }
    }

    private static boolean isOfClient(StepRules step) {
        return step.phase() == Phase.SQL || step.phase() == Phase.HTTP;
    }

    private static String nameOf(StepRules step) {
        return Objects.requireNonNullElse(step.dependency(), step.phaseName());
    }
}
