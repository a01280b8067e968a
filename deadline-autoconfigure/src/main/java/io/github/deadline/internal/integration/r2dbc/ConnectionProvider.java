package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.Events.PoolState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.shape.FailureShape;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.PoolMetrics;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.R2dbcTimeoutException;
import java.io.IOException;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;

/** Every acquire from one pool, and every release to it, passes through here. */
final class ConnectionProvider implements PoolState {

    private final String name;
    private final ConnectionPool pool;
    private final Driver driver;
    private final BudgetRuntime runtime;
    private final Catalogue catalogue;
    private final @Nullable Gate gate;
    private final long ownWaitNanos;
    private volatile @Nullable String connectFailure;

    ConnectionProvider(
            String name,
            ConnectionPool pool,
            Driver driver,
            BudgetRuntime runtime,
            @Nullable Admission admission,
            long ownWaitNanos) {
        this.name = name;
        this.pool = pool;
        this.driver = driver;
        this.runtime = runtime;
        this.catalogue = new Catalogue(runtime.clock());
        this.ownWaitNanos = ownWaitNanos;
        this.gate = admission == null ? null : admission.openPool(name, this::size, pool::isDisposed);
        if (gate != null) {
            gate.onRefusalAtDoor(() -> runtime.events().poolWaited(name, 0, PoolOutcome.REFUSED));
        }
        runtime.events().poolAdded(name, this);
    }

    /** Waits for a connection from {@code source} for as long as the subscriber's budget allows. */
    Mono<Connection> acquire(Publisher<? extends Connection> source) {
        return new MonoOperator<Connection, Connection>(Mono.from(source)) {
            @Override
            public void subscribe(CoreSubscriber<? super Connection> actual) {
                Budget budget = ReactiveBudgets.current(actual.currentContext(), runtime);
                new Borrow(actual, ConnectionProvider.this, budget).start(source);
            }
        };
    }

    /** Null if the borrow goes straight to the pool. */
    @Nullable
    Ticket enter(Step step) {
        return gate == null ? null : gate.enter(step, ownWaitNanos);
    }

    /** Puts a connection that has just been borrowed under the write rules. */
    Connection lend(Connection pooled, Budget budget, Runnable onRelease) {
        long acquired = runtime.clock().nanoTime();
        connectFailure = null;
        runtime.events().poolLent(name, budget);
        PhysicalConnection link = new PhysicalConnection(pooled, driver, pool.unwrap(), runtime.clock());
        return new BoundedConnection(pooled, new StatementExecutor(pooled, link, catalogue, budget), sqlNanos -> {
            onRelease.run();
            runtime.events().poolReleased(name, budget, runtime.clock().nanoTime() - acquired, sqlNanos);
        });
    }

    /** Keeps the error of a driver that cannot connect. The pool's own timeouts and limits are none. */
    void failed(Throwable failure) {
        boolean drivers = failure instanceof R2dbcException || failure instanceof IOException;
        if (drivers && !(failure instanceof R2dbcTimeoutException)) {
            connectFailure = FailureShape.ofConnecting(failure);
        }
    }

    void waited(long startNanos, PoolOutcome outcome) {
        runtime.events().poolWaited(name, runtime.clock().nanoTime() - startNanos, outcome);
    }

    R2dbcException timeout(DeadlineExceededException expiry) {
        return new R2dbcTimeoutException(name + " - " + expiry.getMessage(), expiry);
    }

    @Override
    public int waiting() {
        return metric(PoolMetrics::pendingAcquireSize) + (gate == null ? 0 : gate.waiting());
    }

    @Override
    public int active() {
        return metric(PoolMetrics::acquiredSize);
    }

    @Override
    public int size() {
        return metric(PoolMetrics::getMaxAllocatedSize);
    }

    @Override
    public @Nullable String connectFailure() {
        String failure = connectFailure;
        return failure != null && metric(PoolMetrics::idleSize) > 0 ? null : failure;
    }

    private int metric(ToIntFunction<PoolMetrics> figure) {
        return pool.getMetrics().map(figure::applyAsInt).orElse(0);
    }
}
