package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.retry.PermitWaits;
import io.github.deadline.internal.policy.retry.QueuePace;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadConfig;
import io.github.resilience4j.bulkhead.event.BulkheadOnCallRejectedEvent;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A thread-pool bulkhead whose tasks run under their caller's budget, and are dropped if it ends in the queue. */
public final class BoundedThreadPoolBulkhead implements ThreadPoolBulkhead, Bound {

    private static final Executor DROPS = new Aborts("bulkhead-drop");

    private final ThreadPoolBulkhead bulkhead;
    private final QueuePace queue = new QueuePace();

    public BoundedThreadPoolBulkhead(ThreadPoolBulkhead bulkhead) {
        this.bulkhead = bulkhead;
    }

    @Override
    public <T> CompletionStage<T> submit(Callable<T> task) {
        Budget budget = ThreadScope.current();
        if (budget == null) {
            return bulkhead.submit(task);
        }
        RequestTask carried = RequestTask.submit(budget);
        Step wait = PermitWaits.inQueue(carried.budget());
        if (wait == null) {
            carried.end();
            throw reject(budget);
        }
        if (!queue.tryJoin(wait)) {
            carried.end();
            wait.refused();
            throw reject(budget);
        }
        try {
            return follow(bulkhead.submit(() -> runUnlessCut(task, wait, carried)), wait, carried);
        } catch (RuntimeException full) {
            carried.end();
            wait.end();
            queue.leave(wait, false);
            throw full;
        }
    }

    @Override
    public CompletionStage<Void> submit(Runnable task) {
        return ThreadScope.current() == null ? bulkhead.submit(task) : submit(Executors.callable(task, null));
    }

    private <T> @Nullable T runUnlessCut(Callable<T> task, Step wait, RequestTask carried) throws Exception {
        queue.leave(wait, true);
        if (wait.end()) {
            return null;
        }
        PermitWaits.leftQueue(wait);
        try (DeadlineScope scope = carried.start()) {
            return task.call();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete a future, which cannot fail.
    private <T> CompletionStage<T> follow(CompletionStage<T> queued, Step wait, RequestTask carried) {
        CompletableFuture<T> result = new CompletableFuture<>();
        // The application's callbacks run next, so leave the timer's thread.
        wait.onExpiry(() -> DROPS.execute(() -> {
            carried.end();
            PermitWaits.leftQueue(wait);
            wait.expired(null);
            result.completeExceptionally(rejection(wait.budget()));
        }));
        queued.whenComplete((value, failure) -> {
            if (failure != null) {
                result.completeExceptionally(failure);
            } else if (!wait.isCut()) {
                result.complete(value);
            }
        });
        return result;
    }

    private BulkheadFullException reject(Budget budget) {
        Bound.publish(getEventPublisher(), new BulkheadOnCallRejectedEvent(getName()));
        return rejection(budget);
    }

    private BulkheadFullException rejection(Budget budget) {
        BulkheadFullException rejection = BulkheadFullException.createBulkheadFullException(this);
        Rejections.remember(rejection, budget);
        return rejection;
    }

    @Override
    public void close() throws Exception {
        bulkhead.close();
    }

    @Override
    public String getName() {
        return bulkhead.getName();
    }

    @Override
    public ThreadPoolBulkheadConfig getBulkheadConfig() {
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
    public ThreadPoolBulkheadEventPublisher getEventPublisher() {
        return bulkhead.getEventPublisher();
    }
}
