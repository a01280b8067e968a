package io.github.deadline.internal.support.reactive;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Runs a publisher under a budget derived, at each subscription, from the subscriber's. A Mono stays a Mono. */
public final class ReactiveScopes {

    private static final StepRules SCOPE = StepRules.of(Phase.HANDLER).withCut(StepRules.Cut.ENCLOSING);

    private ReactiveScopes() {}

    /** Runs {@code source} under a derived budget and cuts it there. {@code job} serves a subscriber with none. */
    public static <T> Publisher<T> open(Publisher<T> source, Supplier<Budget> job, UnaryOperator<Budget> derive) {
        return open(source, job, derive, derive);
    }

    /** Cuts at the scope's own limit alone: the request's deadline is the inbound filter's to cut. */
    public static <T> Publisher<T> within(Publisher<T> source, Supplier<Budget> job, long nanos) {
        return open(source, job, outer -> outer.within(nanos), outer -> outer.protect(nanos));
    }

    private static <T> Publisher<T> open(
            Publisher<T> source, Supplier<Budget> job, UnaryOperator<Budget> inside, UnaryOperator<Budget> cutAt) {
        Flux<T> scoped = Flux.deferContextual(context -> {
            Budget outer = outer(context, job);
            Budget budget = inside.apply(outer);
            Step step = cutAt.apply(outer).begin(SCOPE);
            Flux<T> upstream = Flux.from(source).contextWrite(inner -> ReactiveBudgets.with(inner, budget));
            return ReactiveBudgets.bound(upstream, step, () -> step.expired(null));
        });
        return source instanceof Mono ? scoped.singleOrEmpty() : scoped;
    }

    private static Budget outer(ContextView context, Supplier<Budget> job) {
        Budget budget = ReactiveBudgets.find(context);
        return budget != null ? budget : job.get();
    }
}
