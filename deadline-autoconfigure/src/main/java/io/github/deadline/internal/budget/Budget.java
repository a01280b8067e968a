package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The limits on one scope of a request. Immutable, so it crosses threads freely. Every wait asks it for a {@link Step}.
 *
 * <p>Deadlines count from the request's arrival, which makes them safe to compare when the clock overflows.
 */
public final class Budget {

    private final Request request;

    /** Came with the request, and ends with it. */
    private final long requestDeadline;

    /** Set by the application for a scope, and holds for as long as that scope's work goes on. */
    private final long scopeDeadline;

    /** Measured and forwarded, but cuts nothing. */
    private final long advisoryDeadline;

    private final long grantedNanos;
    private final boolean protectedScope;

    /** The innermost retry around this scope. */
    private final @Nullable CallLog callLog;

    private Budget(
            Request request,
            long requestDeadline,
            long scopeDeadline,
            long advisoryDeadline,
            long grantedNanos,
            boolean protectedScope,
            @Nullable CallLog callLog) {
        this.request = request;
        this.requestDeadline = requestDeadline;
        this.scopeDeadline = scopeDeadline;
        this.advisoryDeadline = advisoryDeadline;
        this.grantedNanos = grantedNanos;
        this.protectedScope = protectedScope;
        this.callLog = callLog;
    }

    /** The budget of an inbound request. Both lengths count from its arrival, and either may be unlimited. */
    public static Budget ofRequest(Request request, long enforcedNanos, long advisoryNanos) {
        long granted = enforcedNanos != UNLIMITED ? enforcedNanos : advisoryNanos;
        return new Budget(request, enforcedNanos, UNLIMITED, advisoryNanos, granted, false, null);
    }

    static Budget ofJob(Request request, long nanos) {
        return new Budget(request, UNLIMITED, nanos, UNLIMITED, nanos, false, null);
    }

    /** The same budget, with at most {@code nanos} from now. */
    public Budget within(long nanos) {
        long deadline = Nanos.plus(nanos, elapsed());
        if (deadline >= scopeDeadline) {
            return this;
        }
        long granted = deadline < request.inForce(requestDeadline) ? nanos : grantedNanos;
        return new Budget(request, requestDeadline, deadline, advisoryDeadline, granted, protectedScope, callLog);
    }

    /** The same budget, with a {@code share} of what remains. */
    public Budget withinShare(double share) {
        if (!(share > 0 && share <= 1)) {
            throw new IllegalArgumentException("A share must be above 0 and at most 1, but is " + share);
        }
        long elapsed = elapsed();
        return new Budget(
                request,
                scale(requestDeadline, elapsed, share),
                scale(scopeDeadline, elapsed, share),
                scale(advisoryDeadline, elapsed, share),
                Nanos.share(Nanos.plus(Math.min(requestDeadline, scopeDeadline), -elapsed), share),
                protectedScope,
                callLog);
    }

    private static long scale(long deadline, long elapsed, double share) {
        return Nanos.plus(Nanos.share(Nanos.plus(deadline, -elapsed), share), elapsed);
    }

    /** No deadline. Writes still count towards the request's effects. */
    public Budget detached() {
        return protect(UNLIMITED);
    }

    /** A deadline {@code nanos} from now in place of all others, for work that is never shed. */
    public Budget protect(long nanos) {
        return new Budget(request, UNLIMITED, Nanos.plus(nanos, elapsed()), UNLIMITED, nanos, true, callLog);
    }

    /** The same budget, for the attempts of a retry that keeps {@code log}. */
    public Budget logging(CallLog log) {
        return new Budget(request, requestDeadline, scopeDeadline, advisoryDeadline, grantedNanos, protectedScope, log);
    }

    public @Nullable CallLog callLog() {
        return callLog;
    }

    /**
     * Asks how long a step may take.
     *
     * @throws DeadlineExceededException if it should not start at all
     */
    public Step begin(StepRules rules) {
        return Step.begin(this, rules);
    }

    /** Begins a step that is never refused, such as a commit. It may be due at once. */
    public Step beginAnyway(StepRules rules) {
        return new Step(this, rules);
    }

    /** Throws if a step could not start now. */
    public void check(Phase phase) {
        if (advisoryRemainingAt(request.runtime().clock().nanoTime()) <= 0) {
            begin(StepRules.of(phase));
        }
    }

    public Request request() {
        return request;
    }

    /** Whether its deadline came with an inbound request that has not finished yet. */
    public boolean isOfRunningRequest() {
        return Math.min(requestDeadline, advisoryDeadline) != UNLIMITED && !request.isFinished();
    }

    /** Whether a deadline can cut this work now. False in observe mode, and once the request is over. */
    public boolean isEnforced() {
        return remainingAt(request.arrivalNanos()) != UNLIMITED;
    }

    /** Whether the tightest deadline that came with the request is only measured. */
    public boolean isObserved() {
        return Math.min(requestDeadline, advisoryDeadline) < (request.isEnforcing() ? requestDeadline : UNLIMITED);
    }

    /** The whole length of the tightest scope, or {@link Nanos#UNLIMITED}. For reports, not for decisions. */
    public long grantedNanos() {
        return grantedNanos;
    }

    /** The time from {@code nanoTime} to the enforced deadline, before any grace. Adapters ask a {@link Step}. */
    public long remainingAt(long nanoTime) {
        return request.isEnforcing() ? bindingRemainingAt(nanoTime) : UNLIMITED;
    }

    /** How long before {@code nanoTime} the caller stopped waiting, in any mode. 0 if it has not. */
    public long overrunAt(long nanoTime) {
        // An answer that began too late makes the deadline inert, but does not bring the caller back.
        boolean missed = request.spared() != null || request.lastExpiry() != null;
        long remaining = missed
                ? Nanos.plus(Math.min(requestDeadline, advisoryDeadline), request.arrivalNanos() - nanoTime)
                : UNLIMITED;
        return Math.max(0, -Math.min(remaining, advisoryRemainingAt(nanoTime)));
    }

    /** The time from {@code nanoTime} to the deadline that holds wherever the mode is enforce. */
    long bindingRemainingAt(long nanoTime) {
        return remainingAt(nanoTime, requestDeadline);
    }

    /** As {@link #bindingRemainingAt}, without a deadline that another thread can lift by answering the request. */
    long firmRemainingAt(long nanoTime) {
        return remainingAt(nanoTime, request.isOnItsThread() ? requestDeadline : UNLIMITED);
    }

    boolean hasAdvisoryDeadline() {
        return advisoryDeadline != UNLIMITED;
    }

    /** The time from {@code nanoTime} to the tightest deadline, enforced or not. */
    long advisoryRemainingAt(long nanoTime) {
        return remainingAt(nanoTime, Math.min(requestDeadline, advisoryDeadline));
    }

    private long remainingAt(long nanoTime, long inboundDeadline) {
        long deadline = Math.min(request.inForce(inboundDeadline), scopeDeadline);
        return Nanos.plus(deadline, request.arrivalNanos() - nanoTime);
    }

    boolean isProtected() {
        return protectedScope;
    }

    Duration granted() {
        return Duration.ofNanos(grantedNanos == UNLIMITED ? 0 : Math.max(0, grantedNanos));
    }

    private long elapsed() {
        return request.runtime().clock().nanoTime() - request.arrivalNanos();
    }
}
