package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineScope;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the budget of the current thread. It is not inherited: a new thread starts with none.
 *
 * <p>A thread has a stack of scopes, and its budget is that of the topmost one that is open. So a scope can be closed
 * from any thread, and in any order, and never leaves its budget behind.
 */
public final class ThreadScope implements DeadlineScope {

    private static final ThreadLocal<@Nullable ThreadScope> TOP = new ThreadLocal<>();

    private enum Kind {
        PLAIN,
        /** The application's own, which a coroutine may hold across a suspension. */
        OWN,
        /** A value that a framework has set, and that it ends by setting the earlier one again. */
        SET
    }

    private final @Nullable Budget budget;
    private final @Nullable ThreadScope outer;
    private final Kind kind;

    /** Takes the budget to the next thread that the work runs on, and so is told when the application changes it. */
    private final @Nullable Consumer<@Nullable Budget> carrier;

    private volatile boolean closed;

    private ThreadScope(
            @Nullable Budget budget,
            @Nullable ThreadScope outer,
            Kind kind,
            @Nullable Consumer<@Nullable Budget> carrier) {
        this.budget = budget;
        this.outer = outer;
        this.kind = kind;
        this.carrier = carrier;
    }

    public static @Nullable Budget current() {
        return budgetOf(firstOpen(TOP.get()));
    }

    /** Makes {@code budget} current until the scope closes. */
    public static DeadlineScope open(@Nullable Budget budget) {
        return push(budget, firstOpen(TOP.get()), Kind.PLAIN);
    }

    /** As {@link #open}, for a scope that the application asked for. */
    public static DeadlineScope openOwn(Budget budget) {
        ThreadScope scope = push(budget, firstOpen(TOP.get()), Kind.OWN);
        if (scope.carrier != null) {
            scope.carrier.accept(budget);
        }
        return scope;
    }

    /** As {@link #open}, for one stretch of work that moves between threads, such as a coroutine. */
    public static DeadlineScope openCarried(@Nullable Budget budget, Consumer<@Nullable Budget> carrier) {
        ThreadScope scope = new ThreadScope(budget, firstOpen(TOP.get()), Kind.PLAIN, carrier);
        TOP.set(scope);
        return scope;
    }

    /** For frameworks that restore the earlier value themselves. */
    public static void set(@Nullable Budget budget) {
        ThreadScope top = TOP.get();
        if (Objects.equals(budget, budgetOf(top))) {
            return;
        }
        ThreadScope set = top;
        while (set != null && set.kind == Kind.OWN) {
            set = set.outer;
        }
        if (set == null || set.kind != Kind.SET) {
            push(budget, top, Kind.SET);
        } else if (Objects.equals(budget, budgetOf(set.outer))) {
            // The earlier scope itself comes back, since it may have been closed meanwhile.
            TOP.set(set.outer);
        } else {
            push(budget, set.equals(top) ? set.outer : top, Kind.SET);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        ThreadScope top = TOP.get();
        Consumer<@Nullable Budget> told = kind == Kind.OWN ? carrier : null;
        if (isUnder(top)) {
            // Any scope above it goes too, since it may never be closed.
            TOP.set(firstOpen(outer));
        } else if (kind == Kind.OWN && top != null && Objects.equals(budget, top.budget)) {
            // A framework or a carrier has brought its budget here. The work goes on with the one around it.
            if (top.kind == Kind.SET) {
                push(budgetOf(outer), top.outer, Kind.SET);
            } else if (told != null) {
                push(budgetOf(outer), top, Kind.PLAIN);
            }
        }
        if (told != null) {
            told.accept(budgetOf(outer));
        }
    }

    private boolean isUnder(@Nullable ThreadScope top) {
        ThreadScope scope = top;
        while (scope != null && !scope.equals(this)) {
            scope = scope.outer;
        }
        return scope != null;
    }

    private static ThreadScope push(@Nullable Budget budget, @Nullable ThreadScope outer, Kind kind) {
        boolean sameWork =
                outer != null && outer.carrier != null && budget != null && budget.isOfSameRequest(outer.budget);
        ThreadScope scope = new ThreadScope(budget, outer, kind, outer != null && sameWork ? outer.carrier : null);
        TOP.set(scope);
        return scope;
    }

    private static @Nullable ThreadScope firstOpen(@Nullable ThreadScope top) {
        ThreadScope scope = top;
        while (scope != null && scope.closed) {
            scope = scope.outer;
        }
        return scope;
    }

    private static @Nullable Budget budgetOf(@Nullable ThreadScope scope) {
        return scope == null ? null : scope.budget;
    }
}
