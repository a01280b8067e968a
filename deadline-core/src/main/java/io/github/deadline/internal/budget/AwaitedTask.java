package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Phase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A queued task whose failure reaches whoever waits for it, so that it can be dropped once it is too late. */
public final class AwaitedTask {

    private static final StepRules QUEUE = StepRules.of(Phase.EXECUTOR).withCut(StepRules.Cut.QUEUED);

    private final @Nullable String source;
    private final RequestTask task;
    private final Step queued;
    private boolean started;
    private @Nullable DeadlineExceededException expiry;

    /** {@code source} names the queue wait where the executor does not report it under its own name. */
    public AwaitedTask(@Nullable String source, Budget budget) {
        this.source = source;
        this.task = RequestTask.submit(budget);
        this.queued = task.budget().beginAnyway(QUEUE);
    }

    /** Fails {@code result} at the deadline if the task is still queued, so that a jammed executor holds nobody. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only disarms the step.
    public synchronized void failWhenDue(CompletableFuture<?> result, Executor offTheTimer) {
        if (started || !queued.isBounded()) {
            return;
        }
        if (queued.remainingNanos() <= 0) {
            result.completeExceptionally(drop());
            return;
        }
        queued.onExpiry(() -> offTheTimer.execute(() -> result.completeExceptionally(drop())));
        result.whenComplete((value, failure) -> queued.end());
    }

    /**
     * Opens the budget on the executor's thread.
     *
     * @throws DeadlineExceededException if the task is dropped
     */
    public synchronized DeadlineScope start() {
        started = true;
        RequestState request = task.budget().request();
        if (source != null && !task.budget().isOfSameRequest(ThreadScope.current())) {
            request.leftQueue(source, queued.startNanos());
        }
        boolean due = queued.remainingNanos() <= 0;
        if (queued.end() || due || expiry != null) {
            throw drop();
        }
        if (queued.hasOutlastedObservedLimit()) {
            request.setbacks().spare(Phase.EXECUTOR, false);
        }
        return task.start();
    }

    /** As {@link #start()}, for a task that carries on as the request's handler. */
    public DeadlineScope startAsHandler() {
        RequestState request = task.budget().request();
        DeadlineScope scope = start();
        RequestTask.becomeHandler(request);
        return () -> {
            request.handler().threadLeaves();
            scope.close();
        };
    }

    /** The executor has not taken the task. */
    public void rejected() {
        task.end();
    }

    private synchronized DeadlineExceededException drop() {
        task.end();
        if (expiry == null) {
            if (!started) {
                // The wait is otherwise booked at the task's turn, which is too late for the message.
                task.budget().request().timeSpent().add(Phase.EXECUTOR, null, queued.elapsed());
            }
            expiry = queued.expired(null);
        }
        return expiry;
    }
}
