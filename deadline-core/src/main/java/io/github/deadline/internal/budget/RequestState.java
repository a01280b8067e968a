package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state that all scopes and threads of one request, or one job, share. */
public final class RequestState {

    private static final String UNMATCHED = "unmatched";

    private final BudgetRuntime runtime;
    private final long arrivalNanos;
    private final boolean enforcing;

    private final int weight;
    private final boolean resumed;
    private final long containerWaitNanos;
    private final int attempt;
    private final long threadId = Thread.currentThread().getId();
    private final Writes writes;
    private final HandlerState handler;
    private final Lateness lateness = new Lateness();

    private final boolean toldToFinish;
    private final boolean budgetFromCaller;
    private final TimeSpent timeSpent = new TimeSpent();
    private final Setbacks setbacks = new Setbacks();
    private final EnclosingSteps nesting = new EnclosingSteps();

    /** Dropped at the end: containers recycle what it refers to, and left-over work may live long. */
    private volatile @Nullable Origin origin;

    private volatile @Nullable String route;
    private volatile boolean responseBegun;
    private volatile @Nullable DeadlineExceededException lastExpiry;

    private volatile boolean retryFutile;

    private volatile @Nullable VisitLog visits;
    private @Nullable CallLog calls;

    /** Not volatile: it is set before the request is handed to any other thread. */
    private long enforcedNanos = Nanos.UNLIMITED;

    private @Nullable WarmUp warmUp;

    /** How long after its arrival the request was given up. */
    private volatile long abandonedAfter = Nanos.UNLIMITED;

    /** {@code arrivalNanos} is in the past by as long as the request has queued. */
    public RequestState(BudgetRuntime runtime, Origin origin, long arrivalNanos) {
        this.runtime = runtime;
        this.origin = origin;
        this.arrivalNanos = arrivalNanos;
        this.enforcing = runtime.modes().enforcesRoute(origin.configuredRoute());

        this.weight = origin.weight();
        this.resumed = origin.isResumed();
        this.containerWaitNanos = origin.containerWaitNanos();
        this.attempt = origin.attempt();
        this.handler = new HandlerState(runtime, origin);
        this.toldToFinish = origin.isToldToFinish();
        this.budgetFromCaller = origin.isBudgetFromCaller();
        this.writes =
                new Writes(origin.equals(Origin.BACKGROUND) ? runtime.unseenWork()::strayWrite : origin.onWrite());
    }

    /** A cut or an early refusal that did not happen, because the budget was only observed or advisory. */
    public record Spared(Phase phase, boolean refusal) {}

    public BudgetRuntime runtime() {
        return runtime;
    }

    public long arrivalNanos() {
        return arrivalNanos;
    }

    public boolean isSafe() {
        return handler.isSafe();
    }

    public int weight() {
        return weight;
    }

    public boolean isResumed() {
        return resumed;
    }

    public long containerWaitNanos() {
        return containerWaitNanos;
    }

    public int attempt() {
        return attempt;
    }

    public Writes writes() {
        return writes;
    }

    /** Whether a caller's header made the budget shorter than the configured one, or is all that there is. */
    public boolean isBudgetFromCaller() {
        return budgetFromCaller;
    }

    /** Whether the caller sent {@code Deadline-Finish}. */
    public boolean isToldToFinish() {
        return toldToFinish;
    }

    public HandlerState handler() {
        return handler;
    }

    /** Whether the deadline has ended one of its steps, so that what it does now is clean-up. */
    public boolean isStopped() {
        return lateness.isStopped();
    }

    public boolean hasMetExpiry() {
        return lastExpiry != null || lateness.hasMetExpiry();
    }

    /** As {@link #isStopped()}, or a pool turned it away with time left, which sets the same clean-up going. */
    public boolean isStoppedOrShed() {
        DeadlineExceededException last = lastExpiry;
        return isStopped() || (last != null && last.isRefusal() && last.phase() == Phase.POOL);
    }

    /** Whether the request has written or may have, leaving guesses aside. */
    public boolean hasWritten() {
        return writes.hasLastingEffect() || handler.isProtected();
    }

    /** Why the request is left to finish, or null if it may be stopped. */
    public @Nullable FinishReason reasonToFinish() {
        if (alwaysFinishes()) {
            return toldToFinish
                    ? FinishReason.CALLER
                    : handler.isProtected() ? FinishReason.PROTECTED : FinishReason.INSISTED;
        }
        FinishReason written = writes.lasting();
        return written != null ? written : handler.guess();
    }

    /** As {@link #reasonToFinish()}, after a look at what other threads have done. */
    public @Nullable FinishReason lookForReasonToFinish() {
        FinishReason known = reasonToFinish();
        return known != null ? known : handler.lookAtThreads();
    }

    /** Why a request that ends {@code lateNanos} past its deadline was not stopped, or null for none. */
    public @Nullable FinishReason reasonForLateness(long lateNanos) {
        FinishReason last = mayHaveWritten() ? lookForReasonToFinish() : reasonToFinish();
        if (last != null || !(isStopped() || isAbandoned())) {
            lateness.explain(lateNanos, last != null ? last : FinishReason.OWN_CODE);
        }
        return lateness.reason();
    }

    /** Notes the end of work for everyone, which may have kept the request past its deadline. */
    public void endedSharedWork() {
        long elapsed = runtime.clock().nanoTime() - arrivalNanos;
        if (elapsed > enforcedNanos) {
            lateness.explain(elapsed - enforcedNanos, FinishReason.SHARED_WORK);
        }
    }

    /** Books the back-off that the calling thread is about to sleep. */
    public void backOff(long nanos) {
        timeSpent.add(Phase.RETRY, null, nanos);
        Guesses watch = handler.guesses();
        if (watch != null) {
            watch.waited(Thread.currentThread(), runtime.clock().nanoTime() + nanos);
        }
    }

    /** Whether there is any sign of a write, or any work that still runs. Ask while the handler is in no step. */
    public boolean mayHaveWritten() {
        return handler.mayHaveWritten() || writes.arePossible();
    }

    /** Whether the starter can vouch that the request has changed nothing, and that none of its work still runs. */
    public boolean hasChangedNothing() {
        return handler.isWatched() && !mayHaveWritten();
    }

    /** Whether nothing ends the request but the application's own limits, whatever the write grace. */
    boolean alwaysFinishes() {
        return toldToFinish || handler.isProtected() || lateness.hasInsisted();
    }

    public @Nullable VisitLog visits() {
        return visits;
    }

    public void visits(VisitLog latest) {
        visits = latest;
    }

    public TimeSpent timeSpent() {
        return timeSpent;
    }

    /** Where the time since the arrival went. */
    public List<TimeSpent.Part> timeParts() {
        return timeSpent.parts(runtime.clock().nanoTime() - arrivalNanos);
    }

    /** The largest part of the time since the arrival. */
    public Delay longestDelay() {
        return timeSpent.longest(runtime.clock().nanoTime() - arrivalNanos);
    }

    /** {@link #timeParts()} in words, without those under a millisecond. */
    public String describeTime() {
        return TimeSpent.describe(timeParts());
    }

    /** The first place where enforcing would have stopped this request. */
    public @Nullable Spared spared() {
        return setbacks.spared();
    }

    /** Books and reports the wait of a task that joined {@code executor}'s queue at {@code queuedNanos}. */
    public void leftQueue(String executor, long queuedNanos) {
        long waitNanos = runtime.clock().nanoTime() - queuedNanos;
        timeSpent.addQueued(executor, waitNanos);
        runtime.events().executorWaited(executor, this, waitNanos);
    }

    /** Notes and reports that an open circuit {@code breaker} turned one of its calls away. */
    public void rejectedBy(String breaker) {
        setbacks.rejectedBy(breaker);
        runtime.events().breakerRejected(breaker, this);
    }

    public Setbacks setbacks() {
        return setbacks;
    }

    /** What started it, until it has finished. */
    public @Nullable Origin origin() {
        return origin;
    }

    /** A name from a bounded set, fit for a tag. */
    public String route() {
        String known = route;
        Origin source = origin;
        if (known == null && source != null && (known = source.route()) != null) {
            route = known;
        }
        return known != null ? known : UNMATCHED;
    }

    /** The latest expiry or refusal in this request, whether or not the application recovered from it. */
    public @Nullable DeadlineExceededException lastExpiry() {
        return lastExpiry;
    }

    /** The log of all the request's calls, made on first use. */
    public synchronized CallLog calls(Supplier<CallLog> factory) {
        if (calls == null) {
            calls = factory.get();
        }
        return calls;
    }

    /** Notes that a retry of this whole request would only repeat a failure. A 5xx reply then says so. */
    public synchronized void markRetryFutile() {
        Origin source = retryFutile ? null : origin;
        retryFutile = true;
        if (source != null) {
            source.onRetryFutile();
        }
    }

    public boolean isRetryFutile() {
        return retryFutile;
    }

    /**
     * Gives the request up, so that work it leaves behind stays expired. Call it before reading {@link #writes()} for
     * the reply: a write that starts later is then refused.
     */
    public void abandon() {
        abandonedAfter = Math.min(abandonedAfter, runtime.clock().nanoTime() - arrivalNanos);
    }

    public boolean isAbandoned() {
        return abandonedAfter != Nanos.UNLIMITED;
    }

    /** Counts the response as begun, where it is a stream whose headers the server still holds back. */
    public void responseBegan() {
        responseBegun = true;
    }

    /** Ends the request. Unless it was abandoned, its deadline no longer binds anything. */
    public void finish() {
        route = route();
        if (lateness.hasTimeLimiter() && !isAbandoned()) {
            lateness.answered(runtime.clock().nanoTime() - arrivalNanos);
        }
        origin = null;
        handler.end();
    }

    /** Whether this is the thread that took the request, which cannot answer it while it waits for something else. */
    boolean isOnItsThread() {
        return Thread.currentThread().getId() == threadId;
    }

    public boolean isFinished() {
        return origin == null;
    }

    /** Reports an expiry and returns it to be thrown. */
    public DeadlineExceededException report(DeadlineExceededException expiry) {
        Origin source = origin;
        if (source != null && route().equals(UNMATCHED)) {
            route = source.expectedRoute();
        }
        lastExpiry = expiry;
        setbacks.lostResult();
        runtime.events().expired(this, expiry);
        return expiry;
    }

    boolean isEnforcing() {
        return enforcing;
    }

    /** What the request's state makes of a {@code deadline} that came with it, counted from its arrival. */
    long inForce(long deadline) {
        if (deadline == Nanos.UNLIMITED) {
            return deadline;
        }
        Origin source = origin;
        boolean over = source == null || responseBegun || source.hasResponseBegun();
        // Read last, or the reply to an abandoned request could pass for a normal response.
        long abandoned = abandonedAfter;
        return over && abandoned == Nanos.UNLIMITED ? Nanos.UNLIMITED : Math.min(deadline + warmUpNanos(), abandoned);
    }

    /** Call it before the request is handed to any other thread. */
    public void allow(WarmUp allowed) {
        warmUp = allowed;
    }

    public @Nullable WarmUp warmUp() {
        return warmUp;
    }

    /** How far a cold process has moved its deadline. */
    public long warmUpNanos() {
        return warmUp == null ? 0 : warmUp.nanos();
    }

    void cameWithDeadline(long enforced) {

        enforcedNanos = enforced;
        handler.threads().noteFirstUses();
    }

    /** Whether {@code limit} is the whole budget that the request came with. */
    boolean isWholeBudget(Duration limit) {
        return limit.toNanos() == enforcedNanos;
    }

    /** Whether the request came with a deadline that is enforced, or was told to finish in place of one. */
    boolean isUnderDeadline() {
        return enforcedNanos != Nanos.UNLIMITED || toldToFinish;
    }

    Lateness lateness() {
        return lateness;
    }

    EnclosingSteps nesting() {
        return nesting;
    }
}
