package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongSupplier;

/**
 * What all budgets of one application share.
 *
 * @param reserveNanos kept back from a forwarded budget, so that the callee's answer arrives first
 * @param graceNanos how far past its deadline a step may run for the sake of a write, which may be unlimited
 */
public record BudgetRuntime(
        Clock clock,
        Events events,
        Modes modes,
        long reserveNanos,
        long graceNanos,
        UnseenWork unseenWork,
        Application application) {

    private static final long DEFAULT_SCOPE_GRACE = 2_000 * Nanos.MILLISECOND;

    private static final BudgetRuntime STANDALONE = withDefaults(Clock.system(), new Events() {});

    public BudgetRuntime(Clock clock, Events events, Modes modes, long reserveNanos, long graceNanos) {
        this(clock, events, modes, reserveNanos, graceNanos, new UnseenWork(), new Application());
    }

    public static BudgetRuntime withDefaults(Clock clock, Events events) {
        return new BudgetRuntime(
                clock, events, Modes.everywhere(true), Nanos.of(Duration.ofMillis(5)), Nanos.UNLIMITED);
    }

    /** The runtime for budgets that the static API opens outside any request. */
    public static BudgetRuntime installed() {
        return Objects.requireNonNullElse(Application.newest(BudgetRuntime.class), STANDALONE);
    }

    /** The grace within the application's own scopes, which is never unlimited. */
    long scopeGraceNanos() {
        return graceNanos == Nanos.UNLIMITED ? DEFAULT_SCOPE_GRACE : graceNanos;
    }

    /** Makes it that runtime until the result is closed, for a test. */
    public AutoCloseable install() {
        application.register(BudgetRuntime.class, this);
        return application.start();
    }

    /** The same rules, for jobs whose expiries another request reports as its own. */
    public BudgetRuntime unreported() {
        return new BudgetRuntime(clock, new Events() {}, modes, reserveNanos, graceNanos);
    }

    /** Reports how far a bean is covered. Any handler could write unseen through a client or a pool that is not. */
    public void report(String beanName, Coverage coverage) {
        events.covered(beanName, coverage);
        boolean pool = coverage.kind() == Coverage.Kind.POOL;
        if (coverage.level() == Coverage.Level.NOT_COVERED && (pool || coverage.kind() == Coverage.Kind.CLIENT)) {
            unseenWork.addClient((pool ? "the data source '" : "the client '") + beanName + "'");
        }
    }

    /** Reports an executor that takes no budget along, by the count of the tasks that it has been given. */
    public void reportUnfollowed(String executor, LongSupplier tasks) {
        unseenWork.addExecutor(executor, tasks);
    }

    /** The thread's budget, or else a fresh one with no deadline, so that adapters need no special case. */
    public Budget currentBudget() {
        Budget budget = ThreadScope.current();
        return budget != null ? budget : jobBudget(Nanos.UNLIMITED);
    }

    /** A budget for work outside any request. */
    public Budget jobBudget(long nanos) {
        return jobBudget(Origin.BACKGROUND, nanos);
    }

    public Budget jobBudget(Origin origin, long nanos) {
        return Budget.ofJob(new RequestState(this, origin, clock.nanoTime()), nanos);
    }
}
