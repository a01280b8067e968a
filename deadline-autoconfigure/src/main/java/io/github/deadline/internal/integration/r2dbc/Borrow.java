package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.pool.PoolWait;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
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

    /**
     * A cancel that races with the pool's hand-over can lose the connection. So a borrower that has left keeps its
     * place for this long, and gives back what it gets.
     */
    private static final long LINGERS_NANOS = 5_000 * Nanos.MILLISECOND;

    private final ConnectionProvider provider;
    private final Budget budget;
    private final AtomicBoolean decided = new AtomicBoolean();
    private final Disposable.Swap waiting = Disposables.swap();

    private volatile @Nullable PoolWait wait;

    Borrow(CoreSubscriber<? super Connection> actual, ConnectionProvider provider, Budget budget) {
        super(actual);
        this.provider = provider;
        this.budget = budget;
    }

    void start(Publisher<? extends Connection> pool) {
        actual.onSubscribe(this);
        PoolWait begun;
        try {
            begun = provider.begin(budget);
        } catch (DeadlineExceededException expiry) {
            if (decide()) {
                actual.onError(provider.timeout(expiry));
            }
            return;
        }
        wait = begun;
        if (decided.get()) {
            begun.end();
            giveUpTurn();
            return;
        }
        Ticket turn = begun.ticket();
        if (turn != null && turn.isWaiting()) {
            var unused = turn.decision().thenRun(() -> ReactiveBudgets.offTheTimer(() -> goToPool(begun, pool)));
        } else {
            goToPool(begun, pool);
        }
        begun.step().onExpiry(() -> ReactiveBudgets.offTheTimer(() -> expire(begun)));
    }

    private void goToPool(PoolWait begun, Publisher<? extends Connection> pool) {
        Ticket turn = begun.ticket();
        if (decided.get()) {
            return;
        }
        try {
            if (turn != null) {
                turn.confirm();
            }
        } catch (DeadlineExceededException refusal) {
            if (decide()) {
                turnAway(begun, refusal);
            }
            return;
        }
        waiting.update(Mono.<Connection>from(pool)
                .single()
                .subscribe(
                        pooled -> acquired(begun, pooled), failure -> failed(begun, failure), null, currentContext()));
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

    private void acquired(PoolWait begun, Connection pooled) {
        provider.connected();
        if (decide()) {
            complete(provider.lend(pooled, budget, begun));
        } else {
            discard(pooled);
        }
    }

    private void failed(PoolWait begun, Throwable failure) {
        provider.failed(failure);
        if (decide()) {
            giveUpTurn();
            if (failure instanceof R2dbcTimeoutException) {
                begun.timedOut();
            }
            actual.onError(failure);
        }
    }

    private void expire(PoolWait due) {
        if (decide()) {
            leavePoolLater();
            turnAway(due, due.step().expired(null));
        }
    }

    private void turnAway(PoolWait begun, DeadlineExceededException expiry) {
        giveUpTurn();
        begun.turnedAway(expiry);
        actual.onError(provider.timeout(expiry));
    }

    private void giveUpTurn() {
        PoolWait begun = wait;
        Ticket turn = begun == null ? null : begun.ticket();
        if (turn != null) {
            turn.release(Ending.UNMEASURED);
        }
    }

    private void leavePoolLater() {
        provider.after(LINGERS_NANOS, waiting::dispose);
    }

    /** True for the first caller alone. */
    private boolean decide() {
        boolean first = decided.compareAndSet(false, true);
        PoolWait begun = wait;
        if (first && begun != null) {
            begun.end();
        }
        return first;
    }
}
