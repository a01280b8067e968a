package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.R2dbcTimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** One wait at the gate and in the pool, which ends with the connection, the step or the subscriber's cancel. */
final class Borrow extends Operators.MonoSubscriber<Connection, Connection> {

    private static final StepRules RULES = StepRules.of(Phase.POOL).withCut(StepRules.Cut.BEFORE_WORK);

    /**
     * A cancel that races with the pool's hand-over can lose the connection. So a borrower that has left keeps its
     * place for this long, and gives back what it gets.
     */
    private static final long LINGERS_NANOS = 5_000 * Nanos.MILLISECOND;

    private final ConnectionProvider provider;
    private final Budget budget;
    private final Clock clock;
    private final long startNanos;
    private final AtomicBoolean decided = new AtomicBoolean();
    private final Disposable.Swap waiting = Disposables.swap();

    private volatile @Nullable Step step;
    private volatile @Nullable Ticket ticket;

    Borrow(CoreSubscriber<? super Connection> actual, ConnectionProvider provider, Budget budget) {
        super(actual);
        this.provider = provider;
        this.budget = budget;
        this.clock = budget.request().runtime().clock();
        this.startNanos = clock.nanoTime();
    }

    void start(Publisher<? extends Connection> pool) {
        actual.onSubscribe(this);
        Step begun;
        try {
            // What a connection is for shows only later, and a clean-up's write must not be shed in its turn.
            boolean cleansUp = budget.mayCleanUp() && budget.request().isStoppedOrShed();
            begun = (cleansUp ? budget.shared() : budget).begin(RULES);
        } catch (DeadlineExceededException expiry) {
            if (decide()) {
                turnAway(expiry);
            }
            return;
        }
        step = begun;
        Ticket turn = provider.enter(begun);
        ticket = turn;
        if (decided.get()) {
            begun.end();
            giveUpTurn();
            return;
        }
        if (turn != null && turn.isWaiting()) {
            var unused = turn.decision().thenRun(() -> ReactiveBudgets.offTheTimer(() -> goToPool(pool)));
        } else {
            goToPool(pool);
        }
        begun.onExpiry(() -> ReactiveBudgets.offTheTimer(() -> expire(begun)));
    }

    private void goToPool(Publisher<? extends Connection> pool) {
        Ticket turn = ticket;
        if (decided.get()) {
            return;
        }
        try {
            if (turn != null) {
                turn.confirm();
            }
        } catch (DeadlineExceededException refusal) {
            if (decide()) {
                turnAway(refusal);
            }
            return;
        }
        waiting.update(
                Mono.<Connection>from(pool).single().subscribe(this::acquired, this::failed, null, currentContext()));
    }

    @Override
    public void cancel() {
        super.cancel();
        if (decide()) {
            giveUpTurn();
            leavePoolLater();
        }
    }

    /** The subscriber has cancelled as its connection came. */
    @Override
    protected void discard(@Nullable Connection connection) {
        if (connection != null) {
            BoundedConnection.inBackground(connection.close());
        }
    }

    private void acquired(Connection pooled) {
        if (decide()) {
            provider.waited(startNanos, PoolOutcome.ACQUIRED);
            complete(provider.lend(pooled, budget, this::endTurn));
        } else {
            discard(pooled);
        }
    }

    private void failed(Throwable failure) {
        provider.failed(failure);
        if (decide()) {
            giveUpTurn();
            if (failure instanceof R2dbcTimeoutException) {
                provider.waited(startNanos, PoolOutcome.TIMED_OUT);
            }
            actual.onError(failure);
        }
    }

    private void expire(Step due) {
        if (decide()) {
            leavePoolLater();
            turnAway(due.expired(null));
        }
    }

    private void turnAway(DeadlineExceededException expiry) {
        giveUpTurn();
        provider.waited(startNanos, expiry.isRefusal() ? PoolOutcome.REFUSED : PoolOutcome.TIMED_OUT);
        actual.onError(provider.timeout(expiry));
    }

    private void giveUpTurn() {
        Ticket turn = ticket;
        if (turn != null) {
            turn.release(Ending.UNMEASURED);
        }
    }

    /**
     * The gate is never told that the connection was got. It would take queries that one chain sends side by side for
     * a thread that waits for itself.
     */
    private void endTurn() {
        Ticket turn = ticket;
        if (turn != null) {
            turn.release(budget.request().isStopped() ? Ending.CUT : Ending.SERVED);
        }
    }

    private void leavePoolLater() {
        clock.arm(clock.nanoTime() + LINGERS_NANOS, () -> ReactiveBudgets.offTheTimer(waiting::dispose));
    }

    /** True for the first caller alone. */
    private boolean decide() {
        boolean first = decided.compareAndSet(false, true);
        Step begun = step;
        if (first && begun != null) {
            begun.end();
        }
        return first;
    }
}
