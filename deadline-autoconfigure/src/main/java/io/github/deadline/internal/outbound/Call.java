package io.github.deadline.internal.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.StepRules;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** One HTTP call as the application sees it, which takes one {@link Attempt} or more. */
public final class Call {

    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "QUERY");

    private final Budget budget;
    private final Dependency dependency;
    private final boolean safe;
    private final boolean proxied;
    private final AtomicInteger attempts = new AtomicInteger();

    private Call(Budget budget, Dependency dependency, String method, boolean proxied) {
        this.budget = budget;
        this.dependency = dependency;
        this.safe = dependency.isReadOnly() || SAFE_METHODS.contains(method);
        this.proxied = proxied;
    }

    /** A call of the application's own. */
    public static Call of(Budget budget, Dependency dependency, String method) {
        return new Call(budget, dependency, method, false);
    }

    /** A caller's request that a gateway passes on. It gets no write grace, and keeps none of the caller's budget. */
    public static Call proxied(Budget budget, Dependency dependency, String method) {
        return new Call(budget, dependency, method, true);
    }

    /**
     * Begins an attempt. Call it just before sending.
     *
     * @throws DeadlineExceededException if the attempt must not be sent
     */
    public Attempt attempt() {
        return Attempt.begin(this);
    }

    public Budget budget() {
        return budget;
    }

    public Dependency dependency() {
        return dependency;
    }

    /** Whether the call changes nothing. */
    public boolean isSafe() {
        return safe;
    }

    boolean isProxied() {
        return proxied;
    }

    StepRules rules() {
        return dependency.rules(!safe && !proxied);
    }

    void countAttempt() {
        boolean retry = attempts.incrementAndGet() > 1;
        budget.request().runtime().events().attemptSent(dependency.name(), budget.request(), retry);
    }
}
