package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.ObservedWait;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;

/** One request's way through the inbound policy: opened, admitted, perhaps given up, and finished. */
public final class InboundRequest {

    /** The request or exchange attribute that holds it. */
    public static final String ATTRIBUTE = "io.github.deadline.request";

    /** The status of a request whose caller hung up before the answer. */
    public static final int CALLER_LEFT = Events.CALLER_LEFT;

    private static final Log LOG = LogFactory.getLog(InboundRequest.class);
    private static final StepRules HANDLING = StepRules.of(Phase.HANDLER).withCut(StepRules.Cut.WHOLE_REQUEST);

    private final HttpCall call;
    private final Route route;
    private final boolean callerAsksEffects;
    private final Budget budget;
    private final boolean hasDeadline;
    private final @Nullable AnswerWatch watch;

    private volatile @Nullable Step handling;
    private volatile @Nullable ObservedWait observed;
    private volatile @Nullable Runnable onFinish;
    private volatile boolean brokenOff;

    InboundRequest(HttpCall call, Route route, StackSampler sampler, Budget budget, boolean callerAsksEffects) {
        this.callerAsksEffects = callerAsksEffects && budget.isEnforced();
        this.call = call;
        this.route = route;
        this.budget = budget;
        this.hasDeadline = budget.isEnforced();
        long due = budget.request().isToldToFinish() ? route.defaultNanos() : budget.grantedNanos();
        this.watch = due == Nanos.UNLIMITED ? null : new AnswerWatch(budget.request(), due, sampler);
    }

    public Budget budget() {
        return budget;
    }

    /** Whether the request came under a deadline that is enforced. */
    public boolean hasDeadline() {
        return hasDeadline;
    }

    /** The budget for the filters ahead of Spring Security, or for all if there is none. */
    public Budget budgetAtEntrance(boolean secured) {
        return secured ? budget.detached() : budget;
    }

    /** A name from a bounded set. Once a handler has been chosen, the first answer stands. */
    public String route() {
        return budget.request().route();
    }

    public Clock clock() {
        return budget.request().runtime().clock();
    }

    /** The id of the request's trace, or null without tracing. It holds only letters, digits, '_' and '-'. */
    public @Nullable String traceId() {
        return TraceIds.of(call.observation());
    }

    /** The chosen handler, as Spring's handler mapping gave it. */
    public @Nullable Object handler() {
        return call.handler();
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
        if (budget.isOfRunningRequest()) {
            Step.checkArrival(budget, route.arrival());
        }
        if (budget.request().warmUp() != null) {
            startWatching();
        }
        if (hasDeadline) {
            handling = budget.beginAnyway(HANDLING);
        }
    }

    /** Throws if the deadline has passed since {@link #admit()}, unless the time may have gone into an upload. */
    public void checkArrival() {
        // Spring Security reads the whole of a form to find its CSRF token.
        String type = budget.request().isSafe() ? null : call.header(HttpHeaders.CONTENT_TYPE);
        if (!StringUtils.startsWithIgnoreCase(type, "multipart/")
                && !StringUtils.startsWithIgnoreCase(type, MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            budget.check(Phase.ARRIVAL);
        }
    }

    /** The calling thread runs the request, under {@code scoped}, until the result is closed. */
    public DeadlineScope enterThread(Budget scoped) {
        budget.request().handler().threadArrives();
        return ThreadScope.open(scoped);
    }

    /** The calling thread leaves the request to wait for an asynchronous result. */
    public void leaveThread() {
        budget.request().handler().threadLeaves();
    }

    /** The answer has begun, or is a stream whose headers the server still holds back. */
    public void responseBegan() {
        budget.request().responseBegan();
    }

    /** The wait for the whole answer. Null unless admitted under a deadline. */
    public @Nullable Step handling() {
        return handling;
    }

    /**
     * For a stack that can end the wait for the whole answer. {@code abort} runs on {@code executor} when that is due.
     * Where the budget is only measured, the cut is noted instead.
     */
    public void whenDue(Executor executor, Consumer<Step> abort) {
        startWatching();
        if (observed == null && budget.isObserved()) {
            observed = ObservedWait.begin(budget, HANDLING);
        }
        Step step = handling;
        if (step != null) {
            step.onExpiry(() -> executor.execute(() -> {
                // On its way from the timer's thread, the cut can be overtaken by the response or by a write.
                if (step.isBounded()) {
                    abort.accept(step);
                }
            }));
        }
    }

    /** Call it before any code that may serve the request. A filter can, by itself or through a forward. */
    public void enterHandler() {
        budget.request().handler().begin(budget.grantedNanos() != Nanos.UNLIMITED);
        if (budget.request().handler().thread() != null) {
            startWatching();
        }
    }

    /** Lets the request be turned away again, until the next {@link #enterHandler()}. */
    public void waitAtDoor() {
        budget.request().handler().waitAtDoor();
    }

    private void startWatching() {
        if (watch != null) {
            watch.start();
        }
    }

    /** Whether the caller sent a budget with an unsafe request, and so would like to hear that it wrote nothing. */
    public boolean callerAsksEffects() {
        return callerAsksEffects;
    }

    /** The {@code Deadline-Effects} of a reply that is ready and has the value {@code given}. Null for no header. */
    public @Nullable String effectsFor(@Nullable String given) {
        RequestState request = budget.request();
        if (given == null) {
            return callerAsksEffects && request.hasChangedNothing() ? Reply.NONE : null;
        }
        // A handler or a gateway can pass on a callee's header, which says nothing of this request.
        return request.mayHaveWritten() ? Reply.POSSIBLE : given;
    }

    /** The expiry that {@code failure} should be answered as. Without a deadline, a callee's is the app's business. */
    public @Nullable DeadlineExceededException expiryBehind(Throwable failure) {
        DeadlineExceededException expiry = hasDeadline ? Expiries.find(failure) : Expiries.findLocal(failure);
        return expiry == null && Expiries.isFromInfrastructure(failure) ? expiryBeforeCleanUp() : expiry;
    }

    /** As {@link #expiryBehind}, for a {@code failure} that the application has no answer of its own for. */
    public @Nullable DeadlineExceededException expiryBehindUnhandled(Throwable failure) {
        DeadlineExceededException expiry = expiryBehind(failure);
        boolean answer = failure instanceof ErrorResponse
                || AnnotatedElementUtils.hasAnnotation(failure.getClass(), ResponseStatus.class);
        return expiry != null || answer ? expiry : expiryBeforeCleanUp();
    }

    /** An error in a {@code catch} or {@code finally} block takes the place of the expiry that led there. */
    private @Nullable DeadlineExceededException expiryBeforeCleanUp() {
        RequestState request = budget.request();
        return request.isStopped() ? request.lastExpiry() : null;
    }

    /** Gives the request up and words the reply. {@code expiry} is the one behind {@code failure}. */
    public Reply giveUp(Throwable failure, DeadlineExceededException expiry) {
        RequestState request = budget.request();
        request.abandon();
        boolean hidden = Expiries.find(failure) == null;
        if (hidden) {
            LOG.warn(request.route() + " failed again after its budget had run out", failure);
        }
        boolean remote = !hidden && Expiries.findLocal(failure) == null;
        DeadlineExceededException own = remote ? adopt(expiry) : expiry;
        if (remote || request.lastExpiry() == null) {
            request.report(own);
        }
        if (own.phase() == Phase.ARRIVAL) {
            request.handler().waitAtDoor();
        }
        Observation.Context observation = call.observation();
        if (observation != null) {
            // The server never sees a failure that has been answered, so its meter and span would show none.
            observation.setError(own);
        }
        return Reply.to(request, call.method(), own);
    }

    /** A callee's reply says neither how long this request's budget was nor where its time went. */
    private DeadlineExceededException adopt(DeadlineExceededException callees) {
        Duration granted = Duration.ofNanos(budget.grantedNanos());
        return callees.isRefusal()
                ? Expiries.refusedByCallee(granted)
                : Expiries.expired(
                        budget.request(), budget.request().timeSpent().lastCall(), granted, null);
    }

    /** Gives up a request that gets no reply of the starter's, so that the work it leaves behind stays expired. */
    public void abandon() {
        budget.request().abandon();
    }

    /** Whether a caller that hangs up now may do so because its own deadline has passed. */
    public boolean isAwaitedUnderDeadline() {
        return (hasDeadline || budget.request().isToldToFinish()) && !call.hasResponseBegun();
    }

    /** Whether it is an unsafe request that would go on after its caller had hung up. */
    public boolean mayOutliveCaller() {
        return !budget.request().isSafe() && isAwaitedUnderDeadline();
    }

    /** Whether stopping the handler now could fall between two writes. */
    public boolean mayBeWriting() {
        RequestState request = budget.request();
        return request.handler().isUnsafeAndBegun() || request.isToldToFinish() || request.mayHaveWritten();
    }

    /** Gives up a request whose response has begun. Nothing more may be written to it. */
    public void breakOff() {
        brokenOff = true;
        abandon();
    }

    /** Whether anything has expired or been refused, here or in a callee. */
    public boolean hasMetExpiry() {
        return budget.request().hasMetExpiry();
    }

    public boolean isBrokenOff() {
        return brokenOff;
    }

    /** Whether a reply with this status should carry {@code Deadline-Retry: no}. */
    public boolean forbidsRetry(int status) {
        return status >= 500 && budget.request().isRetryFutile();
    }

    /** Runs {@code action} when the request ends. Call it at most once, within the first dispatch. */
    public void onFinish(Runnable action) {
        onFinish = action;
    }

    private void reportLateness(RequestState request) {
        long late = watch == null ? 0 : watch.end();
        if (late == 0) {
            return;
        }
        FinishReason reason = request.reasonForLateness(late);
        boolean enforced = (hasDeadline && request.spared() == null) || request.isToldToFinish();
        if (reason == FinishReason.OWN_CODE && !enforced) {
            reason = FinishReason.OBSERVED;
        } else if (reason == FinishReason.OWN_CODE && request.longestDelay().phase() != Phase.HANDLER) {
            reason = FinishReason.NOTHING_TO_CUT;
        }
        request.setbacks().endedLate(reason);
        if (reason != null) {
            request.runtime().events().outran(request, reason, late);
        }
    }

    /** Ends the request. Safe to repeat, as Tomcat does after an asynchronous request has timed out. */
    public void finish(int status) {
        if (budget.request().isFinished()) {
            return;
        }

        Runnable action = onFinish;
        if (action != null) {
            action.run();
        }
        Step step = handling;
        if (step != null) {
            step.end();
        }
        ObservedWait wait = observed;
        if (wait != null) {
            wait.end();
        }
        RequestState request = budget.request();
        reportLateness(request);
        if (request.setbacks().isLate() || request.setbacks().wentWithout() || request.lastExpiry() != null) {
            request.runtime().events().requestTroubled(budget, status);
        }
        request.finish();
        request.runtime().events().requestFinished(budget, status);
    }
}
