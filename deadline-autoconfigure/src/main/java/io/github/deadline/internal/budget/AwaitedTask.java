package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Phase;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queued task whose failure reaches whoever waits for it, so that it can be dropped once it is too late. */
public final class AwaitedTask {

    /** As an enclosing step it is spared by a write, whether that lands before or while the task is queued. */
    private static final StepRules QUEUE = StepRules.of(Phase.EXECUTOR).withCut(StepRules.Cut.ENCLOSING);

    private final String source;
    private final Budget budget;
    private final long queuedNanos;

    private boolean started;
    private @Nullable Step step;
    private @Nullable DeadlineExceededException expiry;

    /** {@code source} names the queue wait where the executor does not report it under its own name. */
    public AwaitedTask(String source, Budget budget) {
        this.source = source;
        this.budget = budget;
        this.queuedNanos = budget.request().runtime().clock().nanoTime();
    }

    /** Fails {@code result} at the deadline if the task is still queued, so that a jammed executor holds nobody. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only disarms the step.
    public synchronized void failWhenDue(CompletableFuture<?> result) {
        if (started || !budget.isEnforced()) {
            return;
        }
        try {
            Step queued = budget.begin(QUEUE);
            step = queued;
            // Off the timer's thread, since the application's stages run next.
            queued.onExpiry(() -> result.defaultExecutor().execute(() -> result.completeExceptionally(drop(queued))));
            result.whenComplete((value, failure) -> queued.end());
        } catch (DeadlineExceededException late) {
            expiry = late;
            result.completeExceptionally(late);
        }
    }

    /**
     * Opens the budget on the executor's thread.
     *
     * @throws DeadlineExceededException if the task is dropped
     */
    @SuppressWarnings("ReferenceEquality") // The very budget is on the thread only if the executor carried it.
    public synchronized DeadlineScope start() {
        started = true;
        if (ThreadScope.current() != budget) {
            budget.request().leftQueue(source, queuedNanos);
        }
        if (step != null && step.end()) {
            throw drop(step);
        }
        if (expiry != null) {
            throw expiry;
        }
        budget.check(Phase.EXECUTOR);
        return ThreadScope.open(budget);
    }

    private synchronized DeadlineExceededException drop(Step queued) {
        if (expiry == null) {
            if (!started) {
                // The wait is otherwise booked at the task's turn, which is too late for the message.
                Request request = budget.request();
                request.timeSpent()
                        .add(Phase.EXECUTOR, null, request.runtime().clock().nanoTime() - queuedNanos);
            }
            expiry = queued.expired(null);
        }
        return expiry;
    }
}
