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

    /** How much sooner than the reserve a callee may give up, since each hop below it keeps a reserve too. */
    private static final long DEEPER_RESERVES = 20 * Nanos.MILLISECOND;

    private final RequestState request;
    private final Limits limits;
    private final long grantedNanos;
    private final Purpose purpose;

    /** The innermost retry around this scope. */
    private final @Nullable CallLog callLog;

    /** The budget that {@link #shared()} made this one from. */
    private final @Nullable Budget beforeSharing;

    /**
     * The deadlines of a scope. Imposed ones end only what is safe to end; the application's own hold as it set them.
     *
     * @param request imposed by the caller or the settings, and ends with the request
     * @param limiter imposed by a time limiter, whose timeout would not stop the work without the starter
     * @param share the application's own part of the request's deadline, which ends with that
     * @param scope the application's own, for as long as that scope's work goes on
     * @param advisory measured and forwarded, but cuts nothing
     */
    private record Limits(long request, long limiter, long share, long scope, long advisory) {

        static Limits ofScope(long scope) {
            return new Limits(UNLIMITED, UNLIMITED, UNLIMITED, scope, UNLIMITED);
        }
    }

    /** Whom the work in a scope serves. */
    private enum Purpose {
        REQUEST,
        /** The request started it, but may never hear how it ended. */
        UNAWAITED,
        /** It goes on whatever happens to the request, and is never shed. */
        PROTECTED,
        /** It is done once for everyone. */
        SHARED
    }

    private Budget(RequestState request, Limits limits, long grantedNanos, Purpose purpose, @Nullable CallLog callLog) {
        this(request, limits, grantedNanos, purpose, callLog, null);
    }

    private Budget(
            RequestState request,
            Limits limits,
            long grantedNanos,
            Purpose purpose,
            @Nullable CallLog callLog,
            @Nullable Budget beforeSharing) {
        this.beforeSharing = beforeSharing;
        this.request = request;
        this.limits = limits;
        this.grantedNanos = grantedNanos;
        this.purpose = purpose;
        this.callLog = callLog;
    }

    /** The budget of an inbound request. Both lengths count from its arrival, and either may be unlimited. */
    public static Budget ofRequest(RequestState request, long enforcedNanos, long advisoryNanos) {
        long granted = enforcedNanos != UNLIMITED ? enforcedNanos : advisoryNanos;
        if (granted != UNLIMITED) {
            request.cameWithDeadline(enforcedNanos);
        }
        Limits limits = new Limits(enforcedNanos, UNLIMITED, UNLIMITED, UNLIMITED, advisoryNanos);
        return new Budget(request, limits, granted, Purpose.REQUEST, null);
    }

    static Budget ofJob(RequestState request, long nanos) {
        return new Budget(request, Limits.ofScope(nanos), nanos, Purpose.REQUEST, null);
    }

    /** The same budget, with at most {@code nanos} from now, as the application's own limit. */
    public Budget within(long nanos) {
        long deadline = Nanos.plus(nanos, elapsed());
        return deadline >= limits.scope
                ? this
                : tightened(
                        new Limits(limits.request, limits.limiter, limits.share, deadline, limits.advisory),
                        deadline,
                        nanos);
    }

    /** As {@link #within}, for a limit that the application set on its wait and not on the work. */
    public Budget imposing(long nanos) {
        request.lateness().usesTimeLimiter();
        long deadline = Nanos.plus(nanos, elapsed());
        return deadline >= limits.limiter
                ? this
                : tightened(
                        new Limits(limits.request, deadline, limits.share, limits.scope, limits.advisory),
                        deadline,
                        nanos);
    }

    private Budget tightened(Limits tighter, long deadline, long nanos) {
        boolean tightest = deadline < bindingRemainingAt(request.arrivalNanos());
        return new Budget(request, tighter, tightest ? nanos : grantedNanos, purpose, callLog);
    }

    /** The same budget, with a {@code share} of what remains. */
    public Budget withinShare(double share) {
        if (!(share > 0 && share <= 1)) {
            throw new IllegalArgumentException("A share must be above 0 and at most 1, but is " + share);
        }
        if (share == 1) {
            return this;
        }
        long elapsed = elapsed();
        long passing = Math.min(limits.request, limits.share);
        long lasting = Math.min(limits.limiter, limits.scope);
        Limits scaled = new Limits(
                limits.request,
                limits.limiter,
                scale(passing, elapsed, share),
                scale(lasting, elapsed, share),
                scale(limits.advisory, elapsed, share));
        long granted = Nanos.share(Nanos.plus(Math.min(passing, lasting), -elapsed), share);
        return new Budget(request, scaled, granted, purpose, callLog);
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
        Purpose kept = purpose == Purpose.SHARED ? purpose : Purpose.PROTECTED;
        return new Budget(request, Limits.ofScope(Nanos.plus(nanos, elapsed())), nanos, kept, callLog);
    }

    /** The same budget for work that serves every request, with the application's own limits alone. */
    public Budget shared() {
        Limits own = new Limits(UNLIMITED, UNLIMITED, limits.share, limits.scope, UNLIMITED);
        return new Budget(request, own, grantedNanos, Purpose.SHARED, callLog, this);
    }

    /** Undoes the last {@link #shared()}, if this is its result. */
    public Budget beforeSharing() {
        return beforeSharing != null ? beforeSharing : this;
    }

    /** The same budget, for work whose failure nobody may be waiting to hear. */
    public Budget unawaited() {
        return purpose == Purpose.REQUEST
                ? new Budget(request, limits, grantedNanos, Purpose.UNAWAITED, callLog)
                : this;
    }

    /** The same budget, for the attempts of a retry that keeps {@code log}. */
    public Budget logging(CallLog log) {
        return new Budget(request, limits, grantedNanos, purpose, log);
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

    /** Throws if any deadline has passed and nothing has been written. It is asked for, so no guess weakens it. */
    public void check(Phase phase) {
        long now = request.runtime().clock().nanoTime();
        if (advisoryRemainingAt(now) > 0 || request.hasWritten()) {
            return;
        }
        if (remainingAt(now) <= 0) {
            throw new Step(this, StepRules.of(phase)).expired(null);
        }
        request.setbacks().spare(phase, false);
    }

    /** Whether a further attempt that needs {@code nanos}, with its back-off, may still be made. */
    public boolean hasTimeFor(long nanos) {
        long now = request.runtime().clock().nanoTime();
        if (remainingAt(now) >= nanos) {
            return true;
        }
        if (ownRemainingAt(now) < nanos) {
            return false;
        }
        if (request.lookForReasonToFinish() != null) {
            return true;
        }
        // An unsafe request is not stopped for being late, but one that was stuck has been.
        return request.handler().isUnsafeAndBegun()
                && !request.lateness().isStopped()
                && (nanos <= request.lateness().readAllowance()
                        || request.handler().mayWriteBeside(Thread.currentThread()));
    }

    /** Notes an expiry, here or in a callee. If the request's deadline caused it, what follows is clean-up. */
    public void noteExpiry() {
        long now = request.runtime().clock().nanoTime();
        request.lateness().metExpiry();
        request.setbacks().lostResult();
        long left = Nanos.plus(request.inForce(limits.request), request.arrivalNanos() - now);
        if (request.isEnforcing() && left <= request.runtime().reserveNanos() + DEEPER_RESERVES) {
            request.lateness().stop(now);
        }
    }

    /** Whether a safe request is late or has met an expiry, so that what it does next may be clean-up that writes. */
    public boolean mayCleanUp() {
        long left = imposedRemainingAt(request.runtime().clock().nanoTime());
        return request.isEnforcing()
                && request.isSafe()
                && left != UNLIMITED
                && (left < Nanos.MILLISECOND || request.hasMetExpiry());
    }

    /** Whether a read would be refused now, although a write would not. */
    public boolean refusesReads() {
        long now = request.runtime().clock().nanoTime();
        return request.isEnforcing()
                && request.isSafe()
                && imposedRemainingAt(now)
                        < (request.isStopped() ? request.runtime().reserveNanos() + DEEPER_RESERVES : Nanos.MILLISECOND)
                && !request.writes().arePossible()
                && !request.handler().threads().isHandlerBusyBeside(Thread.currentThread())
                && request.reasonToFinish() == null
                && !CallStacks.isInSharedWork(Thread.currentThread());
    }

    /**
     * Whether the deadline may take back a write that is about to be sent: the request's first, which is no clean-up,
     * and whose failure the handler is sure to hear.
     */
    public boolean mayRevokeWrite() {
        return purpose == Purpose.REQUEST
                && observedRemainingAt(request.arrivalNanos()) != UNLIMITED
                && !request.writes().arePossible()
                && request.reasonToFinish() == null
                && !request.handler().hasTasks()
                && !request.hasMetExpiry();
    }

    /** Whether the time is up, or so nearly that a callee may have given up. */
    public boolean isNearlySpent() {
        BudgetRuntime runtime = request.runtime();
        return remainingAt(runtime.clock().nanoTime()) <= runtime.reserveNanos() + DEEPER_RESERVES;
    }

    public RequestState request() {
        return request;
    }

    public boolean isOfSameRequest(@Nullable Budget other) {
        return other != null && request.equals(other.request);
    }

    /** Whether its terms came with an inbound request that has not finished yet. */
    public boolean isOfRunningRequest() {
        boolean told = request.isToldToFinish() && !isProtected();
        return (told || inboundDeadline() != UNLIMITED) && !request.isFinished();
    }

    /** Whether a deadline can cut this work now. False in observe mode, and once the request is over. */
    public boolean isEnforced() {
        return remainingAt(request.arrivalNanos()) != UNLIMITED;
    }

    /** Whether the tightest limit is a deadline that a caller's header chose, or a share of that. */
    public boolean isSetByCaller() {
        return request.isBudgetFromCaller()
                && Math.min(limits.request, limits.share) < Math.min(limits.limiter, limits.scope);
    }

    /** Whether the tightest deadline that came with the request is only measured. */
    public boolean isObserved() {
        return inboundDeadline() < (request.isEnforcing() ? limits.request : UNLIMITED);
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
        boolean missed = request.setbacks().spared() != null || request.lastExpiry() != null;
        long remaining = missed ? Nanos.plus(inboundDeadline(), request.arrivalNanos() - nanoTime) : UNLIMITED;
        return Math.max(0, -Math.min(remaining, advisoryRemainingAt(nanoTime)));
    }

    /** The time from {@code nanoTime} to the tightest deadline, enforced or not. */
    long advisoryRemainingAt(long nanoTime) {
        return Math.min(ownRemainingAt(nanoTime), observedRemainingAt(nanoTime));
    }

    /** The time from {@code nanoTime} to the tightest of the application's own limits. */
    long ownRemainingAt(long nanoTime) {
        return until(limits.share, limits.scope, nanoTime);
    }

    /** The time from {@code nanoTime} to the tightest imposed deadline. */
    long imposedRemainingAt(long nanoTime) {
        return until(limits.request, limiter(), nanoTime);
    }

    /** As {@link #imposedRemainingAt}, if an advisory deadline were enforced too. */
    long observedRemainingAt(long nanoTime) {
        return until(inboundDeadline(), limiter(), nanoTime);
    }

    boolean hasImposedDeadline() {
        return Math.min(inboundDeadline(), limits.limiter) != UNLIMITED;
    }

    boolean hasAdvisoryDeadline() {
        return limits.advisory != UNLIMITED;
    }

    boolean isProtected() {
        return purpose == Purpose.PROTECTED || purpose == Purpose.SHARED;
    }

    /** Whether the work is done once for everyone. */
    public boolean isShared() {
        return purpose == Purpose.SHARED;
    }

    boolean isUnawaited() {
        return purpose != Purpose.REQUEST;
    }

    private long bindingRemainingAt(long nanoTime) {
        return until(Math.min(limits.request, limits.share), Math.min(limiter(), limits.scope), nanoTime);
    }

    private long limiter() {
        return request.lateness().limiterInForce(limits.limiter);
    }

    private long inboundDeadline() {
        return Math.min(limits.request, limits.advisory);
    }

    private long until(long endingWithRequest, long lasting, long nanoTime) {
        return Nanos.plus(Math.min(request.inForce(endingWithRequest), lasting), request.arrivalNanos() - nanoTime);
    }

    Duration granted() {
        return Duration.ofNanos(grantedNanos == UNLIMITED ? 0 : Math.max(0, grantedNanos));
    }

    private long elapsed() {
        return request.runtime().clock().nanoTime() - request.arrivalNanos();
    }
}
