package io.github.deadline.internal.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.policy.wire.WireFormat;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.HeaderFormat;
import io.github.deadline.spi.Exchange;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A budget as the integration that is called {@code name} sees it. */
record BudgetedWork(String name, Budget budget, Dependencies dependencies, Executor aborts) implements Work {

    @Override
    public boolean hasDeadline() {
        return budget.grantedNanos() != Nanos.UNLIMITED || budget.isOfRunningRequest();
    }

    @Override
    public Wait read(String dependency) {
        return call(dependency, false);
    }

    @Override
    public Wait write(String dependency) {
        return call(dependency, true);
    }

    @Override
    public Wait upkeep(String dependency) {
        return CommandWait.begin(
                Wait.Kind.UPKEEP, budget, name, dependencies.service(dependency).name(), aborts);
    }

    @Override
    public Wait begin(Wait.Kind kind) {
        return CommandWait.begin(kind, budget, name, null, aborts);
    }

    @Override
    public void checkWrite() {
        if (hasDeadline()) {
            budget.begin(CommandWait.rules(Wait.Kind.WRITE, name, null)).end();
        }
    }

    @Override
    public Map<String, String> requestHeaders() {
        Map<String, String> headers = new HashMap<>();
        Step step = budget.beginAnyway(CommandWait.rules(Wait.Kind.WRITE, name, null));
        Forwarded forwarded = step.forwarded();
        if (step.tellsCalleeToFinish()) {
            headers.put(DeadlineHeaders.FINISH, "true");
        } else if (forwarded != null) {
            WireFormat.of(HeaderFormat.DEADLINE_REMAINING_MS, null).write(forwarded, headers::put);
        }
        step.end();
        return headers;
    }

    @Override
    public Work ofCaller() {
        return new BudgetedWork(name, budget.beforeSharing(), dependencies, aborts);
    }

    @Override
    public DeadlineScope enter() {
        return ThreadScope.open(budget);
    }

    @Override
    public Exchange send(String method, URI uri, Function<String, @Nullable String> headers) {
        Call call = Call.of(budget, dependencies.at(uri), method).named(name).to(uri, headers::apply);
        return new HttpExchange(call, aborts);
    }

    @Override
    public Optional<Duration> readTimeout(String dependency) {
        Step step = budget.beginAnyway(
                Call.over(name, budget, dependencies.service(dependency), false).rules());
        Optional<Duration> timeout = DependencyWait.timeoutOf(step);
        step.end();
        return timeout;
    }

    @Override
    public void declareSafe() {
        budget.request().handler().declareSafe();
    }

    @Override
    public Optional<DeadlineExceededException> stoppedBy() {
        RequestState request = budget.request();
        boolean whole = request.isStopped() && !request.writes().arePossible() && request.reasonToFinish() == null;
        return whole ? Optional.ofNullable(request.lastExpiry()) : Optional.empty();
    }

    private Wait call(String dependency, boolean writes) {
        return new DependencyWait(
                Call.over(name, budget, dependencies.service(dependency), writes)
                        .attempt(),
                aborts);
    }
}
