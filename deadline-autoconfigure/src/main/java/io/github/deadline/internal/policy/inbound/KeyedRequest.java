package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** What a request's budget means for its idempotency key. Any thread may use it. */
public final class KeyedRequest {

    private static final StepRules CLAIMING = StepRules.of(Phase.ARRIVAL);

    /** How long the key is waited for when the upload has used the budget up. */
    private static final long LATE_CLAIM_NANOS = 250 * Nanos.MILLISECOND;

    private final Budget budget;
    private final RequestState request;

    /** Every retry of such a request would be as late, and without a key it would have run. */
    private final boolean lateUpload;

    /** Whether the request had changed nothing at the moment when it was stopped. Null until then. */
    private volatile @Nullable Boolean stoppedUnchanged;

    /** Call it once the body has been read. {@code uploaded} says that there was one. */
    public KeyedRequest(Budget budget, boolean uploaded) {
        this.budget = budget;
        this.request = budget.request();
        this.lateUpload =
                uploaded && budget.remainingAt(request.runtime().clock().nanoTime()) < Nanos.MILLISECOND;
    }

    /** Begins the wait for the key. It counts as an arrival, so that its expiry says that the handler never ran. */
    public Step beginClaim() {
        return lateUpload ? budget.beginAnyway(CLAIMING) : budget.begin(CLAIMING);
    }

    /** How long that wait may take. */
    public long limitOf(Step claim) {
        return lateUpload ? Math.max(claim.remainingNanos(), LATE_CLAIM_NANOS) : claim.remainingNanos();
    }

    /** The expiry to throw for a claim that has failed, or null if the reason was not time. */
    public @Nullable DeadlineExceededException expiryOfClaim(Step claim, Exception failure) {
        DeadlineExceededException expiry = Expiries.findLocal(failure);
        return expiry == null ? null : expiry.isRefusal() ? claim.refused() : claim.expired(failure);
    }

    /** Throws if the claim has used the budget up. */
    public void checkTimeLeft() {
        if (!lateUpload) {
            budget.check(Phase.ARRIVAL);
        }
    }

    /** If {@code failure} is an expiry, a filter further out will give the request up before the key is settled. */
    public void noteThrown(Exception failure) {
        if (stoppedUnchanged == null && Expiries.find(failure) != null) {
            stoppedUnchanged = request.hasChangedNothing();
        }
    }

    /** Asked only once, because the time that it takes to write the reply would later look like unseen work. */
    public void noteIfAbandoned() {
        if (stoppedUnchanged == null && request.isAbandoned()) {
            stoppedUnchanged = request.hasChangedNothing();
        }
    }

    /** Whether the request was given up, and had changed nothing by then. */
    public boolean wasAbandonedUnchanged() {
        return request.isAbandoned() && Boolean.TRUE.equals(stoppedUnchanged);
    }

    public boolean hasSeenWrites() {
        return request.writes().arePossible();
    }

    /** A failure of the request will be replayed, so a retry is futile, unless the deadline has stopped it in time. */
    public void adviseAgainstRetry() {
        if (!Boolean.TRUE.equals(stoppedUnchanged)) {
            request.markRetryFutile();
        }
    }
}
