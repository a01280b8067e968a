package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.PermitWaits;
import io.github.deadline.internal.policy.retry.QueuePace;
import io.github.deadline.internal.support.instrument.Interrupter;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.bulkhead.event.BulkheadOnCallRejectedEvent;
import io.github.resilience4j.core.exception.AcquirePermissionCancelledException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bulkhead that is waited for no longer than the budget. */
public final class BoundedBulkhead implements Bulkhead, Bound {

    private final Bulkhead bulkhead;
    private final QueuePace queue;

    /** Takes the place of the thread's budget. */
    private final @Nullable Budget subscribers;

    public BoundedBulkhead(Bulkhead bulkhead) {
        this(bulkhead, new QueuePace(), null);
    }

    private BoundedBulkhead(Bulkhead bulkhead, QueuePace queue, @Nullable Budget subscribers) {
        this.bulkhead = bulkhead;
        this.queue = queue;
        this.subscribers = subscribers;
    }

    /** The same bulkhead, for a subscriber with this {@code budget}. */
    Bulkhead under(Budget budget) {
        return new BoundedBulkhead(bulkhead, queue, budget);
    }

    @Override
    public boolean tryAcquirePermission() {
        Budget budget = Bound.enforced(subscribers != null ? subscribers : ThreadScope.current());
        if (budget == null || getBulkheadConfig().getMaxWaitDuration().isZero()) {
            return bulkhead.tryAcquirePermission();
        }
        Step step = PermitWaits.atBulkhead(budget);
        if (step == null) {
            return reject();
        }
        if (getMetrics().getAvailableConcurrentCalls() > 0) {
            return Interrupter.await(step, bulkhead::tryAcquirePermission);
        }
        if (!queue.tryJoin(step)) {
            step.refused();
            return reject();
        }
        boolean permitted = false;
        try {
            permitted = Interrupter.await(step, bulkhead::tryAcquirePermission);
            return permitted;
        } finally {
            queue.leave(step, permitted);
        }
    }

    @Override
    public void acquirePermission() {
        if (!tryAcquirePermission()) {
            throw Thread.currentThread().isInterrupted()
                    ? new AcquirePermissionCancelledException()
                    : BulkheadFullException.createBulkheadFullException(this);
        }
    }

    private boolean reject() {
        Bound.publish(getEventPublisher(), new BulkheadOnCallRejectedEvent(getName()));
        return false;
    }

    @Override
    public void changeConfig(BulkheadConfig config) {
        bulkhead.changeConfig(config);
    }

    @Override
    public void releasePermission() {
        bulkhead.releasePermission();
    }

    @Override
    public void onComplete() {
        bulkhead.onComplete();
    }

    @Override
    public String getName() {
        return bulkhead.getName();
    }

    @Override
    public BulkheadConfig getBulkheadConfig() {
        return bulkhead.getBulkheadConfig();
    }

    @Override
    public Metrics getMetrics() {
        return bulkhead.getMetrics();
    }

    @Override
    public Map<String, String> getTags() {
        return bulkhead.getTags();
    }

    @Override
    public EventPublisher getEventPublisher() {
        return bulkhead.getEventPublisher();
    }
}
