package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.instrument.OptionalClasses;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.Objects;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.CopyableThreadContextElement;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.reactor.ReactorContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import reactor.core.publisher.Hooks;

/** Puts a coroutine's budget on each thread that it runs on, together with the scopes that it holds open. */
final class CoroutineBudget extends AbstractCoroutineContextElement
        implements CopyableThreadContextElement<DeadlineScope> {

    private static final CoroutineContext.Key<CoroutineBudget> KEY = new CoroutineContext.Key<>() {};

    /** Carries the trace and other thread-local values. Spring 7 adds it only to a context of its own making. */
    private static final @Nullable Class<?> PROPAGATION =
            OptionalClasses.find("org.springframework.core.PropagationContextElement");

    /** For a coroutine that has none in Reactor's context. */
    private final @Nullable Budget initial;

    private volatile @Nullable Scoped scoped;

    /** What the coroutine's own scopes have made of the budget that it was {@code given}. */
    private record Scoped(@Nullable Budget given, @Nullable Budget budget) {}

    private CoroutineBudget(@Nullable Budget initial, @Nullable Scoped scoped) {
        super(KEY);
        this.initial = initial;
        this.scoped = scoped;
    }

    /** The context in which Spring would start a handler, with the budget added. */
    static CoroutineContext contextOfHandler(@Nullable Budget budget) {
        CoroutineContext springs = Dispatchers.getUnconfined();
        if (PROPAGATION != null && Hooks.isAutomaticContextPropagationEnabled()) {
            springs = springs.plus((CoroutineContext) BeanUtils.instantiateClass(PROPAGATION));
        }
        return springs.plus(new CoroutineBudget(budget, null));
    }

    @Override
    public DeadlineScope updateThreadContext(CoroutineContext context) {
        ReactorContext reactor = context.get(ReactorContext.Key);
        Budget given = reactor == null ? initial : reactor.getContext().getOrDefault(ReactiveBudgets.KEY, initial);
        Scoped own = scoped;
        Budget budget = own != null && Objects.equals(own.given(), given) ? own.budget() : given;
        return ThreadScope.openCarried(budget, changed -> scoped = new Scoped(given, changed));
    }

    @Override
    public void restoreThreadContext(CoroutineContext context, DeadlineScope stretch) {
        stretch.close();
    }

    /** A child starts with its parent's scopes, and keeps its own to itself. */
    @Override
    public CoroutineBudget copyForChild() {
        return new CoroutineBudget(initial, scoped);
    }

    @Override
    public CoroutineContext mergeForChild(CoroutineContext.Element overwriting) {
        return ((CoroutineBudget) overwriting).copyForChild();
    }
}
