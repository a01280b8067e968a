package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules.Cut;
import io.github.deadline.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The answer to "how long may this step take?". The rules on what may be stopped are applied here and nowhere else.
 * The answer is worked out afresh each time, because a write or the start of the response can lengthen it.
 *
 * <p>A step has up to three limits. A dependency's timeout always holds. The application's own scopes hold until it has
 * written, and then give a grace. An imposed deadline ends only what is known to be safe to end.
 */
public abstract sealed class StepLimit permits Step {

    /** Nothing useful fits in less, and it is the smallest budget that a header can carry. */
    static final long SHORTEST = MILLISECOND;

    /** How soon a step that was spared for the moment is looked at again. */
    static final long SECOND_LOOK = 50 * MILLISECOND;

    final Budget budget;
    final RequestState request;
    final BudgetRuntime runtime;
    final StepRules rules;
    final Thread thread = Thread.currentThread();
    private final long startNanos;
    private final boolean enforcing;

    /** Whether the budget came on the thread, whose stack then says what the step is for. */
    private final boolean threadBound;

    /** Whether the step is clean-up: the request had been stopped, or shed before a write that could be taken back. */
    final boolean cleanUp;

    final boolean besideWrite;
    volatile boolean shared;

    /** Set once the step has been cut or has ended, after which nothing can spare it. */
    volatile boolean decided;

    StepLimit(Budget budget, StepRules rules) {
        this.budget = budget;
        this.request = budget.request();
        this.runtime = request.runtime();
        this.rules = rules;
        this.startNanos = runtime.clock().nanoTime();
        this.enforcing = rules.dependency() == null
                ? request.isEnforcing()
                : runtime.modes().enforcesDependency(rules.dependency(), request.isEnforcing());
        this.threadBound =
                budget.hasImposedDeadline() && rules.cut() != Cut.WHOLE_REQUEST && ThreadScope.current() != null;
        boolean takenBack = rules.cut() == Cut.UNDOABLE_WRITE || rules.isRevocable();
        this.cleanUp = takenBack ? request.isStoppedOrShed() : request.isStopped();
        this.besideWrite = isOtherWriteInFlight();
        this.shared = budget.isShared()
                || (threadBound && request.handler().threads().isInSharedWork(rules.dependency() != null));
    }

    public Budget budget() {
        return budget;
    }

    /** When the step began, on the runtime's clock. */
    public long startNanos() {
        return startNanos;
    }

    /** Whether the step has a limit. If not, the adapter must leave the wait exactly as it is. */
    public boolean isBounded() {
        return limit() != UNLIMITED;
    }

    /** The time until the step is to be cut: 0 or less when that is due, or {@link Nanos#UNLIMITED}. Ask again then. */
    public long remainingNanos() {
        long limit = limit();
        if (limit == UNLIMITED) {
            return limit;
        }
        long elapsed = elapsed();
        return Nanos.plus(limit - elapsed < SHORTEST ? confirmed(limit, elapsed) : limit, -elapsed);
    }

    /** For a timeout that cannot be lengthened later: what would remain if the deadline were lifted during the wait. */
    public long firmRemainingNanos() {
        boolean firm = request.isSafe()
                && request.isOnItsThread()
                && !request.handler().hasTasks()
                && !(rules.dependency() == null && CallStacks.hasSeenLoader() && looksShared());
        long limit = firm ? limit() : enforcing ? limit(budget.ownRemainingAt(startNanos), UNLIMITED) : UNLIMITED;
        return Nanos.plus(limit, -elapsed());
    }

    /** Whether the step may be ended with time left, because it is sure to be stuck or because of overload. */
    public boolean isStoppable() {
        return enforcing && !budget.isProtected() && (isBoundByScope() || (isBoundByDeadline() && !isHeld(false)));
    }

    /** Whether overload control may turn the step away early. An unsafe request is turned away only at the door. */
    public boolean isSheddable() {
        return isStoppable() && (isBoundByScope() || leniency(budget.imposedRemainingAt(startNanos)) == 0);
    }

    /** Whether the step should wait its turn at a scarce resource. Work that has begun to write goes ahead. */
    public boolean takesTurns() {
        boolean newWork = request.handler().isUnsafeAndBegun()
                && !cleanUp
                && !shared
                && !request.writes().arePossible();
        return isSheddable() || (enforcing && newWork && budget.imposedRemainingAt(startNanos) != UNLIMITED);
    }

    /** For a step that {@link #takesTurns()} but is not shed: the time after which it goes ahead. */
    public long turnRemainingNanos() {
        return Math.min(limit(), Math.max(budget.imposedRemainingAt(startNanos), Lateness.ALLOWANCE)) - elapsed();
    }

    /** Whether limits that the user configured apply, with or without a deadline. False in observe mode. */
    public boolean isEnforcing() {
        return enforcing;
    }

    /** Whether such a limit may turn the step away. */
    public boolean isRefusable() {
        return enforcing && !mustFinish();
    }

    /** Whether the step's own timeout is the tighter limit, so that an expiry says more of the callee than of us. */
    public boolean isLimitedByTimeout() {
        return timeout() != UNLIMITED && timeout() == limit();
    }

    /** Whether a callee is sent what is left of a caller's deadline, and not the step's own timeout. */
    public boolean forwardsDeadline() {
        return allowance() < timeout() && !tellsCalleeToFinish();
    }

    /** Whether a callee is told to finish the work, in place of being sent a budget. */
    public boolean tellsCalleeToFinish() {
        if (!enforcing || !request.isUnderDeadline()) {
            return false;
        }
        boolean writes = rules.cut() == Cut.SENT_WRITE;
        if (!writes && budget.ownRemainingAt(startNanos) != UNLIMITED) {
            // The application has said how much this read is worth.
            return false;
        }
        if (shared || request.alwaysFinishes()) {
            return true;
        }
        if (runtime.graceNanos() == UNLIMITED && (request.lookForReasonToFinish() != null || besideWrite)) {
            return true;
        }
        // Nobody may be there to hear that such a write failed.
        boolean unawaited = budget.isUnawaited() || request.handler().hasTasks() || request.isFinished();
        return writes && (unawaited || request.isStoppedOrShed());
    }

    /** Whether a callee that has just ended this read at the deadline stopped something that must go on. */
    public boolean mustOutliveCalleesExpiry() {
        boolean byDeadline = enforcing && timeout() == UNLIMITED && budget.ownRemainingAt(startNanos) == UNLIMITED;
        return byDeadline
                && runtime.graceNanos() == UNLIMITED
                && (looksShared() || isHeld(true) || !isBoundByDeadline());
    }

    /** The budget to send to a callee now, or null for none. */
    public @Nullable Forwarded forwarded() {
        long enforced = Math.min(allowance(), timeout());
        boolean advisory = enforced == UNLIMITED;
        long nanos = advisory ? Math.min(observedAllowance(), rules.timeoutNanos()) : enforced;
        return nanos == UNLIMITED
                ? null
                : new Forwarded(Math.max(SHORTEST, nanos - elapsed() - runtime.reserveNanos()), advisory);
    }

    /** The whole length of the limit in force: the step's own timeout or share, or else its scope's budget. */
    Duration lengthOfLimit() {
        if (isLimitedByTimeout()) {
            return Duration.ofNanos(timeout());
        }
        long share = rules.share() < 1 ? allowance() : UNLIMITED;
        return share == UNLIMITED || isSpent(share) ? budget.granted() : Duration.ofNanos(share);
    }

    long elapsed() {
        return runtime.clock().nanoTime() - startNanos;
    }

    boolean mustFinish() {
        return budget.isProtected() || isExempt();
    }

    boolean isSpent(long allowance) {
        return allowance < SHORTEST + (rules.dependency() != null ? runtime.reserveNanos() : 0);
    }

    /** Whether the step must not begin, because the time is up. */
    boolean isTooLate(long allowance) {
        if (rules.cut() == Cut.SENT_WRITE && cleanUp && request.writes().hasDoomedTransaction() && !mustFinish()) {
            // The handler has swallowed an expiry, and would charge for an order that can no longer commit.
            return true;
        }
        return isSpent(allowance) && (isSpent(ownAllowance(budget.ownRemainingAt(startNanos))) || !isSpared());
    }

    boolean isTooShort(long allowance) {
        return allowance < rules.minNanos() && (isBoundByScope() || (!cleanUp && isStoppable()));
    }

    /** Whether enforcing every deadline would have turned the step away for having less than its minimum. */
    boolean wouldBeTooShort(long allowance) {
        return allowance < rules.minNanos() && !isExempt();
    }

    /** Whether some limit on the step is only measured. */
    boolean isObserved() {
        return !enforcing || budget.hasAdvisoryDeadline();
    }

    /** The time from the step's start until it is cut. */
    long limit() {
        return enforcing ? limit(budget.ownRemainingAt(startNanos), budget.imposedRemainingAt(startNanos)) : UNLIMITED;
    }

    /** A {@code limit} that has been reached, or a later one if a last look finds a reason to spare the step. */
    long confirmed(long limit, long elapsed) {
        long firm = limit(budget.ownRemainingAt(startNanos), UNLIMITED);
        if (decided || firm <= limit || !isSpared()) {
            return limit;
        }
        long longer = limit();
        return Math.min(firm, longer > limit ? longer : elapsed + SECOND_LOOK);
    }

    /** What {@link #limit()} would be if every deadline were enforced. */
    long observedLimit() {
        return limit(budget.ownRemainingAt(startNanos), budget.observedRemainingAt(startNanos));
    }

    /** The step's part of the budget, from its start. */
    long allowance() {
        return enforcing ? allowance(budget.imposedRemainingAt(startNanos)) : UNLIMITED;
    }

    /** What {@link #allowance()} would be if every deadline were enforced. */
    long observedAllowance() {
        return allowance(budget.observedRemainingAt(startNanos));
    }

    long timeout() {
        return enforcing ? rules.timeoutNanos() : UNLIMITED;
    }

    long limit(long own, long imposed) {
        return Math.min(Math.min(ownLimit(own), imposedLimit(imposed)), rules.timeoutNanos());
    }

    private long allowance(long imposed) {
        return Math.min(ownAllowance(budget.ownRemainingAt(startNanos)), imposedAllowance(imposed));
    }

    private long ownAllowance(long remaining) {
        return request.hasWritten()
                ? Nanos.plus(Math.max(remaining, 0), runtime.scopeGraceNanos())
                : Nanos.share(remaining, rules.share());
    }

    private long ownLimit(long remaining) {
        if (remaining == UNLIMITED) {
            return remaining;
        }
        // Pending first: a write records its outcome before it stops being pending.
        boolean awaited = awaitsWrite();
        boolean written = request.hasWritten();
        if (rules.cut() == Cut.NEVER || rules.isRevocable() || (written && rules.encloses())) {
            return UNLIMITED;
        }
        return Nanos.plus(ownAllowance(remaining), awaited && !written ? runtime.scopeGraceNanos() : 0);
    }

    private long imposedAllowance(long remaining) {
        if (remaining == UNLIMITED || shared || request.alwaysFinishes()) {
            return UNLIMITED;
        }
        if (isExempt() || (cleanUp && writesInCleanUp())) {
            return withGrace(Math.max(remaining, 0));
        }
        long leniency = leniency(remaining);
        long share = Nanos.share(remaining, rules.share());
        return leniency == 0 ? share : Math.max(share, leniency);
    }

    private long imposedLimit(long remaining) {
        if (remaining == UNLIMITED) {
            return remaining;
        }
        boolean awaited = rules.sendsWrite() || awaitsWrite() || (rules.encloses() && !request.isSafe());
        boolean exempt = isExempt();
        if (rules.cut() == Cut.NEVER || (exempt && (rules.encloses() || rules.isRevocable()))) {
            return UNLIMITED;
        }
        long allowance = imposedAllowance(remaining);
        return awaited && !exempt && !rules.isRevocable() ? withGrace(allowance) : allowance;
    }

    /** The least that the step is given however late it is, or 0 where the deadline holds to the millisecond. */
    private long leniency(long remaining) {
        if (rules.phase() == Phase.ARRIVAL) {
            return 0;
        }
        boolean unsafe = request.handler().isUnsafeAndBegun();
        return switch (rules.cut()) {
            case UNDOABLE_WRITE, REVOCABLE_WRITE, DOUBTFUL_WRITE, SENT_WRITE, NEVER -> Lateness.ALLOWANCE;
            // What these are for shows only later, and a late read is refused then.
            case BEFORE_WORK, QUEUED -> unsafe || cleanUp || remaining < SHORTEST ? Lateness.ALLOWANCE : 0;
            case ENCLOSING -> unsafe || cleanUp ? Lateness.ALLOWANCE : 0;
            case WHOLE_REQUEST -> 0;
            case AT_DEADLINE, READ_BEFORE_WRITE -> {
                if (request.writes().arePending()) {
                    yield Lateness.ALLOWANCE;
                }
                yield unsafe || rules.cut() == Cut.READ_BEFORE_WRITE
                        ? request.lateness().readAllowance()
                        : 0;
            }
        };
    }

    boolean writesInCleanUp() {
        return switch (rules.cut()) {
            case BEFORE_WORK, UNDOABLE_WRITE, REVOCABLE_WRITE, DOUBTFUL_WRITE, SENT_WRITE, NEVER -> true;
            case AT_DEADLINE, READ_BEFORE_WRITE, QUEUED, ENCLOSING, WHOLE_REQUEST -> false;
        };
    }

    private boolean awaitsWrite() {
        return rules.cut() == Cut.SENT_WRITE
                || (rules.encloses() && request.writes().arePending());
    }

    private long withGrace(long nanos) {
        return runtime.graceNanos() == UNLIMITED ? UNLIMITED : Nanos.plus(nanos, runtime.graceNanos());
    }

    /** Whether the step belongs to work that is left to finish. Guesses are about the handler, not about the door. */
    private boolean isExempt() {
        if (rules.phase() == Phase.ARRIVAL) {
            return request.hasWritten() || request.alwaysFinishes();
        }
        return shared || besideWrite || request.reasonToFinish() != null;
    }

    private boolean isBoundByScope() {
        return budget.ownRemainingAt(startNanos) != UNLIMITED && !request.hasWritten();
    }

    private boolean isBoundByDeadline() {
        return budget.imposedRemainingAt(startNanos) != UNLIMITED && !isExempt();
    }

    /** The last look before the deadline ends a step. It holds the checks that are too costly for every step. */
    private boolean isSpared() {
        if (rules.phase() == Phase.ARRIVAL) {
            return false;
        }

        // With a write grace, a request that must finish has a limit too, and this step has reached it.
        boolean limited = runtime.graceNanos() != UNLIMITED && !rules.isRevocable();
        return looksShared() || (isHeld(true) && (!limited || elapsed() < graceLimit()));
    }

    private boolean looksShared() {
        if (threadBound && !shared && CallStacks.isInSharedWork(thread)) {
            shared = true;
        }
        return shared;
    }

    private long graceLimit() {
        return withGrace(Math.max(budget.imposedRemainingAt(startNanos), 0));
    }

    /** Whether other work of the request is writing, or could go on to write after this step had been ended. */
    private boolean isHeld(boolean lastLook) {
        return isOtherWriteInFlight()
                || request.reasonToFinish() != null
                || request.handler().isAtWorkBeside(thread, request.isStopped(), lastLook);
    }

    private boolean isOtherWriteInFlight() {
        return request.writes().inFlight() > (rules.sendsWrite() ? 1 : 0);
    }
}
