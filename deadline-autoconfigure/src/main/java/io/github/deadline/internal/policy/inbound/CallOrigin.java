package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.Protection;
import io.github.deadline.internal.policy.inbound.CallerHeaders.Terms;
import io.github.deadline.internal.policy.wire.HttpMethods;
import org.jspecify.annotations.Nullable;

/** An inbound request as its budget sees it. */
record CallOrigin(HttpCall call, String method, Route settings, Terms terms, RouteNames names, long containerWaitNanos)
        implements Origin {

    @Override
    public @Nullable String route() {
        String handler = call.handlerPattern();
        String pattern = handler != null ? handler : settings.pattern();
        return pattern == null ? null : names.of(method, pattern);
    }

    @Override
    public @Nullable String expectedRoute() {
        return names.expected(method, call.path());
    }

    @Override
    public @Nullable String configuredRoute() {
        return settings.name();
    }

    @Override
    public boolean isSafe() {
        return HttpMethods.isSafe(method);
    }

    @Override
    public Protection protection() {
        return settings.protection();
    }

    @Override
    public boolean isToldToFinish() {
        return terms.finish();
    }

    @Override
    public boolean isBudgetFromCaller() {
        return terms.enforcedNanos() < settings.defaultNanos();
    }

    @Override
    public int attempt() {
        return terms.attempt();
    }

    @Override
    public int weight() {
        return (int) Math.min((long) settings.weight() * terms.weight(), Integer.MAX_VALUE);
    }

    @Override
    public boolean isResumed() {
        return terms.resumed();
    }

    @Override
    public boolean hasResponseBegun() {
        return call.hasResponseBegun();
    }

    @Override
    public @Nullable String traceId() {
        return TraceIds.of(call.observation());
    }

    @Override
    public @Nullable Object handler() {
        return call.handler();
    }

    @Override
    public void onRetryFutile() {
        call.onRetryFutile();
    }
}
