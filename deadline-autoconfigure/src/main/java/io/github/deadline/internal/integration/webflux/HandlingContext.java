package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The server's context with a request's budget, and quiet once the request has been cut. Reactor copies a context for
 * each key that is added, at a cost that jumps from the fourth key on. So these two are kept beside the others.
 */
final class HandlingContext implements Context {

    private final Context outer;
    private final Budget budget;
    private final Step handling;
    private volatile @Nullable Context whole;

    HandlingContext(Context outer, Budget budget, Step handling) {
        this.outer = outer;
        this.budget = budget;
        this.handling = handling;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Reactor's signature.
    public <T> T get(Object key) {
        if (ReactiveBudgets.KEY.equals(key)) {
            return (T) budget;
        }
        return ReactiveBudgets.DROPPED_ERRORS.equals(key) ? whole().get(key) : outer.get(key);
    }

    @Override
    public boolean hasKey(Object key) {
        return isOwn(key) || outer.hasKey(key);
    }

    @Override
    public boolean isEmpty() {
        return false;
    }

    @Override
    public int size() {
        return whole().size();
    }

    @Override
    public Stream<Map.Entry<Object, Object>> stream() {
        return whole().stream();
    }

    @Override
    public void forEach(BiConsumer<Object, Object> action) {
        whole().forEach(action);
    }

    @Override
    public Context put(Object key, Object value) {
        return isOwn(key) ? whole().put(key, value) : new HandlingContext(outer.put(key, value), budget, handling);
    }

    @Override
    public Context putAll(ContextView other) {
        return whole().putAll(other);
    }

    @Override
    public Context delete(Object key) {
        return whole().delete(key);
    }

    @Override
    public String toString() {
        return whole().toString();
    }

    private static boolean isOwn(Object key) {
        return ReactiveBudgets.KEY.equals(key) || ReactiveBudgets.DROPPED_ERRORS.equals(key);
    }

    private Context whole() {
        Context made = whole;
        if (made == null) {
            made = ReactiveBudgets.quietOnceCut(ReactiveBudgets.with(outer, budget), handling);
            whole = made;
        }
        return made;
    }
}
