package io.github.deadline.internal.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.spi.Wait;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An integration's call, as an attempt under the rules, limits and meters that an HTTP call has. */
sealed class DependencyWait implements Wait permits HttpExchange {

    /** The statuses by which an attempt knows these two outcomes. */
    private static final int OK = 200;

    private static final int UNPROCESSABLE = 422;

    final Attempt attempt;
    private final Executor aborts;

    private final AbortFence fence = new AbortFence();

    /** Lets either the call's own end or {@link #onAbandon} come first, and not both. */
    private final AtomicBoolean ended = new AtomicBoolean();

    private volatile @Nullable Thread blocked;

    DependencyWait(Attempt attempt, Executor aborts) {
        this.attempt = attempt;
        this.aborts = aborts;
    }

    @Override
    public void onExpiry(Runnable abort) {
        attempt.step().onExpiry(() -> aborts.execute(() -> fence.runUnlessClosed(abort)));
    }

    @Override
    public void onAbandon(Consumer<DeadlineExceededException> abandon) {
        attempt.step()
                .onExpiry(() -> aborts.execute(() -> {
                    if (end()) {
                        abandon.accept(attempt.cut());
                    }
                }));
    }

    @Override
    public void blocksCaller() {
        blocked = Thread.currentThread();
    }

    @Override
    public Optional<Duration> timeout() {
        return timeoutOf(attempt.step());
    }

    static Optional<Duration> timeoutOf(Step step) {
        long nanos = step.firmRemainingNanos();
        // Rounded up, so that a client which counts in milliseconds neither gives up early nor takes 0 for no limit.
        return nanos == Nanos.UNLIMITED
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(Math.max(0, nanos) / Nanos.MILLISECOND + 1));
    }

    @Override
    public void propagate(BiConsumer<String, String> setHeader) {
        attempt.writeHeaders((name, value) -> {
            if (value != null) {
                setHeader.accept(name, value);
            }
        });
    }

    @Override
    public void succeeded() {
        answered(OK);
    }

    @Override
    public void rejected() {
        answered(UNPROCESSABLE);
    }

    @Override
    public Optional<DeadlineExceededException> failed(Throwable failure) {
        end();
        return Optional.ofNullable(attempt.failed(failure));
    }

    @Override
    public void close() {
        end();
        attempt.finished();
        fence.close();
    }

    /** Returns whether this was the first end. */
    private boolean end() {
        boolean first = ended.compareAndSet(false, true);
        if (first) {
            CommandWait.accountFor(blocked, attempt.step());
        }
        return first;
    }

    private void answered(int status) {
        end();
        attempt.replied(status, name -> null);
        attempt.finished();
    }
}
