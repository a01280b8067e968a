package io.github.deadline.internal.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.StepRules.Cut;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.spi.Wait;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A wait that is one step under the budget, with none of the limits and meters that a dependency has. */
final class CommandWait implements Wait {

    private final Step step;
    private final Executor aborts;

    /** False for a wait that may write, which is only timed. */
    private final boolean endable;

    /** Lets either the answer or the expiry end the wait, and not both. */
    private final AtomicBoolean ended = new AtomicBoolean();

    private volatile @Nullable Thread blocked;
    private volatile @Nullable AbortFence fence;
    private volatile @Nullable DeadlineExceededException expiry;

    private CommandWait(Step step, Executor aborts, boolean endable) {
        this.step = step;
        this.aborts = aborts;
        this.endable = endable;
    }

    static Wait begin(Kind kind, Budget budget, String name, @Nullable String dependency, Executor aborts) {
        StepRules rules = rules(kind, name, dependency);
        return switch (kind) {
            case READ, PREPARATION -> new CommandWait(budget.begin(rules), aborts, true);
            case WRITE, COMMIT -> new CommandWait(beginWrite(budget, rules), aborts, false);
            case UPKEEP -> new CommandWait(budget.beginAnyway(rules), aborts, false);
        };
    }

    static StepRules rules(Kind kind, String name, @Nullable String dependency) {
        return new StepRules(Phase.HTTP, cutOf(kind), 1, Nanos.UNLIMITED, 0, dependency, name);
    }

    private static Cut cutOf(Kind kind) {
        return switch (kind) {
            case READ -> Cut.AT_DEADLINE;
            case PREPARATION -> Cut.READ_BEFORE_WRITE;
            case WRITE -> Cut.SENT_WRITE;
            case COMMIT, UPKEEP -> Cut.NEVER;
        };
    }

    /** The write counts at once, since its caller may go on before the answer has come, or before we hear of it. */
    private static Step beginWrite(Budget budget, StepRules rules) {
        Writes writes = budget.request().writes();
        Writes.Outcome outcome = Writes.Outcome.DISCARDED;
        writes.started();
        try {
            Step step = rules.cut() == Cut.NEVER ? budget.beginAnyway(rules) : budget.begin(rules);
            outcome = Writes.Outcome.APPLIED;
            return step;
        } finally {
            writes.ended(outcome);
        }
    }

    @Override
    public void onExpiry(Runnable abort) {
        if (endable) {
            AbortFence guard = new AbortFence();
            fence = guard;
            step.onExpiry(() -> aborts.execute(() -> guard.runUnlessClosed(abort)));
        }
    }

    @Override
    public void onAbandon(Consumer<DeadlineExceededException> abandon) {
        if (endable) {
            step.onExpiry(() -> aborts.execute(() -> end(true, null).ifPresent(abandon)));
        }
    }

    @Override
    public void blocksCaller() {
        blocked = Thread.currentThread();
    }

    @Override
    public Optional<Duration> timeout() {
        return endable ? DependencyWait.timeoutOf(step) : Optional.empty();
    }

    @Override
    public void propagate(BiConsumer<String, String> setHeader) {}

    @Override
    public void succeeded() {
        close();
    }

    @Override
    public void rejected() {
        close();
    }

    @Override
    public Optional<DeadlineExceededException> failed(Throwable failure) {
        return end(endable && (step.isCut() || step.remainingNanos() <= 0), failure);
    }

    @Override
    public void close() {
        end(false, null);
        AbortFence guard = fence;
        if (guard != null) {
            guard.close();
        }
    }

    static void accountFor(@Nullable Thread blocked, Step step) {
        if (blocked != null) {
            step.budget().request().handler().wasBlocked(blocked);
        }
    }

    private Optional<DeadlineExceededException> end(boolean due, @Nullable Throwable failure) {
        if (ended.compareAndSet(false, true)) {
            step.end();
            expiry = due ? step.expired(failure) : null;
            accountFor(blocked, step);
        }
        return Optional.ofNullable(expiry);
    }
}
