package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.pool.PoolPolicy;
import io.github.deadline.internal.policy.pool.PoolWait;
import io.github.deadline.internal.policy.shape.FailureShape;
import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.support.reactive.SharedSubscriptions;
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
final class ConnectionProvider implements PoolPolicy.Pool {

    private final ConnectionPool pool;
    private final Driver driver;
    private final BudgetRuntime runtime;
    private final Catalogue catalogue;
    private final CancelPolicy cancels;
    private final PoolPolicy policy;
    private final long ownWaitNanos;
    private volatile @Nullable String connectFailure;

    ConnectionProvider(
            String name,
            ConnectionPool pool,
            Driver driver,
            BudgetRuntime runtime,
            @Nullable Admission admission,
            long ownWaitNanos) {
        this.pool = pool;
        this.driver = driver;
        this.runtime = runtime;
        this.catalogue = new Catalogue(runtime.clock());
        this.cancels = new CancelPolicy(runtime.clock());
        this.ownWaitNanos = ownWaitNanos;
        this.policy = new PoolPolicy(name, this, runtime, admission);
    }

    /** Waits for a connection from {@code source} for as long as the subscriber's budget allows. */
    Mono<Connection> acquire(Publisher<? extends Connection> source) {
        return new MonoOperator<Connection, Connection>(Mono.from(source)) {
            @Override
            public void subscribe(CoreSubscriber<? super Connection> actual) {
                Budget budget = SharedSubscriptions.budgetFor(
                        SharedSubscriptions.endOf(actual), ReactiveBudgets.current(actual.currentContext(), runtime));
                new Borrow(actual, ConnectionProvider.this, budget).start(source);
            }
        };
    }

    PoolWait begin(Budget budget) {
        return policy.beginForAnyPurpose(budget);
    }

    /** Puts a connection that has just been borrowed under the write rules. */
    Connection lend(Connection pooled, Budget budget, PoolWait wait) {
        wait.acquired();
        PhysicalConnection link = new PhysicalConnection(pooled, driver, pool.unwrap(), cancels);
        // The gate is never told that the connection was got. It would take queries that one chain sends side by side
        // for a thread that waits for itself.
        return new BoundedConnection(
                pooled, new StatementExecutor(pooled, link, catalogue, budget), wait::releasedUnwatched);
    }

    /** Runs {@code task} after {@code nanos}, off the timer's thread. */
    void after(long nanos, Runnable task) {
        ReactiveBudgets.after(runtime.clock(), nanos, task);
    }

    void connected() {
        connectFailure = null;
    }

    /** Keeps the error of a driver that cannot connect. The pool's own timeouts and limits are none. */
    void failed(Throwable failure) {
        boolean drivers = failure instanceof R2dbcException || failure instanceof IOException;
        if (drivers && !(failure instanceof R2dbcTimeoutException)) {
            connectFailure = FailureShape.ofConnecting(failure);
        }
    }

    R2dbcException timeout(DeadlineExceededException expiry) {
        return new R2dbcTimeoutException(policy.messageFor(expiry), expiry);
    }

    @Override
    public long timeoutNanos() {
        return ownWaitNanos;
    }

    @Override
    public boolean isClosed() {
        return pool.isDisposed();
    }

    @Override
    public int waiting() {
        return metric(PoolMetrics::pendingAcquireSize);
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
