package io.github.deadline.internal.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ObservedWait;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.Request;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.inbound.CallerHeaders.Terms;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.internal.wire.HttpMethods;
import io.github.deadline.properties.RouteProperties;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request's way through the inbound policy: opened, admitted, perhaps given up, and finished. */
public final class InboundRequest {

    /** The request or exchange attribute that holds the {@link Budget}. */
    public static final String BUDGET_ATTRIBUTE = Budget.class.getName();

    /** The request attribute in which a container's adapter may put the arrival, a Long on the runtime's clock. */
    public static final String ARRIVAL_ATTRIBUTE = "io.github.deadline.arrivalNanos";

    private static final StepRules HANDLING = StepRules.of(Phase.HANDLER).withCut(StepRules.Cut.WHOLE_REQUEST);

    private final Route route;
    private final Budget budget;
    private final boolean hasDeadline;

    private volatile @Nullable Step handling;
    private volatile @Nullable ObservedWait observed;
    private volatile Runnable onFinish = () -> {};

    InboundRequest(BudgetRuntime runtime, HttpCall call, Route route, Terms terms, long arrivalNanos) {
        long asked = route.cap(terms.enforcedNanos());
        long enforced = asked != Nanos.UNLIMITED ? asked : route.defaultNanos();
        Origin origin = new CallOrigin(call, call.method(), route, terms.attempt());
        this.route = route;
        this.budget = Budget.ofRequest(
                new Request(runtime, origin, arrivalNanos), enforced, route.cap(terms.advisoryNanos()));
        this.hasDeadline = budget.isEnforced();
    }

    public Budget budget() {
        return budget;
    }

    /** Whether the request came under a deadline that is enforced. */
    public boolean hasDeadline() {
        return hasDeadline;
    }

    /** Whether the route is exempt, as actuator paths are. */
    public boolean isExempt() {
        return route.exempt();
    }

    /**
     * Checks the request before any work is done for it.
     *
     * @throws DeadlineExceededException if it has expired, or has less than its route's minimum
     */
    public void admit() {
        budget.begin(route.arrival());
        if (!hasDeadline) {
            return;
        }
        try {
            handling = budget.begin(HANDLING);
        } catch (DeadlineExceededException justNow) {
            throw DeadlineExceededException.expired(Phase.ARRIVAL, justNow.budget(), null);
        }
    }

    /** The wait for the whole answer, for a stack that can end it. Null unless admitted under a deadline. */
    public @Nullable Step handling() {
        return handling;
    }

    /** Call it where {@link #handling()} would be armed, so that a budget that is only measured notes that cut too. */
    public void observeHandling() {
        if (observed == null && budget.isObserved()) {
            observed = ObservedWait.begin(budget, HANDLING);
        }
    }

    /** Call it after the last filter: until then, even a protected route's request may be turned away. */
    public void enterHandler() {
        if (route.isProtected()) {
            budget.request().writes().declare();
        }
    }

    /** The expiry that {@code failure} should be answered as. Without a deadline, a callee's is the app's business. */
    public @Nullable DeadlineExceededException expiryBehind(Throwable failure) {
        return hasDeadline ? Expiries.find(failure) : Expiries.findLocal(failure);
    }

    /** Gives the request up and words the reply. {@code expiry} is the one behind {@code failure}. */
    public Reply giveUp(Throwable failure, DeadlineExceededException expiry) {
        Request request = budget.request();
        request.abandon();
        boolean remote = Expiries.findLocal(failure) == null;
        DeadlineExceededException own = remote ? adopt(expiry) : expiry;
        if (remote || request.lastExpiry() == null) {
            request.report(own);
        }
        return Reply.to(
                request, own, own.phase() != Phase.ARRIVAL || request.writes().arePossible());
    }

    /** A callee's reply says neither how long this request's budget was nor where its time went. */
    private DeadlineExceededException adopt(DeadlineExceededException callees) {
        Duration granted = Duration.ofNanos(budget.grantedNanos());
        return callees.isRefusal()
                ? DeadlineExceededException.refused(Phase.HTTP, granted, "a called service refused the work")
                : DeadlineExceededException.expired(
                        Phase.HTTP, granted, budget.request().describeTime(), null);
    }

    /** Whether a reply with this status should carry {@code Deadline-Retry: no}. */
    public boolean forbidsRetry(int status) {
        return status >= 500 && budget.request().isRetryFutile();
    }

    /** Runs {@code action} when the request ends. Call it at most once, within the first dispatch. */
    public void onFinish(Runnable action) {
        onFinish = action;
    }

    /** Ends the request. Call it once. */
    public void finish(int status) {

        onFinish.run();
        Step step = handling;
        if (step != null) {
            step.end();
        }
        ObservedWait wait = observed;
        if (wait != null) {
            wait.end();
        }
        Request request = budget.request();
        request.finish();
        request.runtime().events().requestFinished(budget, status);
    }

    private record CallOrigin(HttpCall call, String method, Route settings, int attempt) implements Origin {

        @Override
        public @Nullable String route() {
            String handler = call.handlerPattern();
            String pattern = handler != null ? handler : settings.pattern();
            // A caller can make up any number of methods.
            return pattern == null
                    ? null
                    : (RouteProperties.METHODS.contains(method) ? method : "OTHER") + " " + pattern;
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
        public int weight() {
            return settings.weight();
        }

        @Override
        public boolean hasResponseBegun() {
            return call.hasResponseBegun();
        }

        @Override
        public void onRetryFutile() {
            call.onRetryFutile();
        }
    }
}
