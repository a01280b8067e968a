package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.resilience4j.retry.Retry;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/**
 * One retried call on a thread. Resilience4j's static decorators offer no way around an attempt, so the budget is set
 * when the context is made and put back when it ends. If an {@link Error} skips that, the enclosing scope puts it back.
 */
final class BlockingAttempts<T> implements Retry.Context<T> {

    private final Retry.AsyncContext<T> decisions;
    private final Budget outer;
    private final Budget inside;

    BlockingAttempts(Retry.AsyncContext<T> decisions, Budget outer, Budget inside) {
        this.decisions = decisions;
        this.outer = outer;
        this.inside = inside;
        ThreadScope.set(inside);
    }

    @Override
    public boolean onResult(T result) {
        long millis = decisions.onResult(result);
        if (millis >= 0 && !sleep(millis)) {
            throw new CancellationException("Interrupted while waiting to retry");
        }
        return millis >= 0;
    }

    @Override
    public void onError(Exception failure) throws Exception {
        if (!awaitRetry(failure)) {
            throw failure;
        }
    }

    @Override
    public void onRuntimeError(RuntimeException failure) {
        if (!awaitRetry(failure)) {
            throw failure;
        }
    }

    @Override
    public void onComplete() {
        leave();
        decisions.onComplete();
    }

    private boolean awaitRetry(Exception failure) {
        // One wrapper is taken off again, and a blocking retry judges the exception as it was thrown.
        long millis = decisions.onError(new CompletionException(null, failure));
        if (millis >= 0 && sleep(millis)) {
            return true;
        }
        leave();
        return false;
    }

    private static boolean sleep(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void leave() {
        if (inside.equals(ThreadScope.current())) {
            ThreadScope.set(outer);
        }
    }
}
