package io.github.deadline.internal.integration.r2dbc;

import io.r2dbc.spi.Batch;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionMetadata;
import io.r2dbc.spi.IsolationLevel;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.TransactionDefinition;
import io.r2dbc.spi.ValidationDepth;
import io.r2dbc.spi.Wrapped;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** The connection that the application holds. It sends each call that matters to its {@link StatementExecutor}. */
final class BoundedConnection implements Connection, Wrapped<Connection> {

    private static final Log LOG = LogFactory.getLog(BoundedConnection.class);

    private final Connection target;
    private final StatementExecutor executor;

    /** Is told for how long the connection ran SQL, once it is back in the pool. */
    private final LongConsumer onRelease;

    BoundedConnection(Connection target, StatementExecutor executor, LongConsumer onRelease) {
        this.target = target;
        this.executor = executor;
        this.onRelease = onRelease;
    }

    /** For tidying that nobody waits for. */
    static void inBackground(Publisher<Void> work) {
        Disposable unused =
                Mono.from(work).subscribe(null, failure -> LOG.debug("Could not close a connection", failure));
    }

    @Override
    public Statement createStatement(String sql) {
        return new BoundedStatement(target.createStatement(sql), sql, executor);
    }

    @Override
    public Batch createBatch() {
        return new BoundedBatch(target.createBatch(), executor);
    }

    @Override
    public Mono<Void> beginTransaction() {
        return begin(target::beginTransaction, false);
    }

    @Override
    public Mono<Void> beginTransaction(TransactionDefinition definition) {
        return begin(
                () -> target.beginTransaction(definition),
                Boolean.TRUE.equals(definition.getAttribute(TransactionDefinition.READ_ONLY)));
    }

    /** Spring's transaction manager forgets a connection if its chain is cancelled here, as the deadline may do. */
    private Mono<Void> begin(Supplier<Publisher<Void>> call, boolean readOnly) {
        AtomicBoolean ended = new AtomicBoolean();
        return executor.begin(call, readOnly)
                .doOnTerminate(() -> ended.set(true))
                .doOnCancel(() -> {
                    if (!ended.get() && executor.isBorrowerLate()) {
                        inBackground(close());
                    }
                });
    }

    @Override
    public Mono<Void> commitTransaction() {
        return executor.commit(target::commitTransaction);
    }

    @Override
    public Mono<Void> rollbackTransaction() {
        return executor.rollback();
    }

    /** A return to auto-commit commits what is open. */
    @Override
    public Mono<Void> setAutoCommit(boolean on) {
        return on
                ? executor.commit(() -> target.setAutoCommit(true))
                : executor.change(() -> target.setAutoCommit(false));
    }

    @Override
    public Mono<Void> createSavepoint(String name) {
        return executor.watch(() -> target.createSavepoint(name));
    }

    @Override
    public Mono<Void> releaseSavepoint(String name) {
        return executor.tidy(() -> target.releaseSavepoint(name));
    }

    @Override
    public Mono<Void> rollbackTransactionToSavepoint(String name) {
        return executor.tidy(() -> target.rollbackTransactionToSavepoint(name));
    }

    @Override
    public Mono<Void> setLockWaitTimeout(Duration timeout) {
        return executor.change(() -> target.setLockWaitTimeout(timeout));
    }

    @Override
    public Mono<Void> setStatementTimeout(Duration timeout) {
        return executor.change(() -> target.setStatementTimeout(timeout));
    }

    @Override
    public Mono<Void> setTransactionIsolationLevel(IsolationLevel level) {
        return executor.change(() -> target.setTransactionIsolationLevel(level));
    }

    @Override
    public Publisher<Boolean> validate(ValidationDepth depth) {
        return depth == ValidationDepth.LOCAL ? target.validate(depth) : executor.watch(() -> target.validate(depth));
    }

    @Override
    public Mono<Void> close() {
        return Mono.defer(() -> executor.close(sqlNanos ->
                Mono.defer(() -> Mono.from(target.close())).doOnTerminate(() -> onRelease.accept(sqlNanos))));
    }

    @Override
    public boolean isAutoCommit() {
        return target.isAutoCommit();
    }

    @Override
    public ConnectionMetadata getMetadata() {
        return target.getMetadata();
    }

    @Override
    public IsolationLevel getTransactionIsolationLevel() {
        return target.getTransactionIsolationLevel();
    }

    /** Gives what the pool's own connection would. */
    @Override
    public Connection unwrap() {
        executor.bypassed();
        return target instanceof Wrapped<?> pooled && pooled.unwrap() instanceof Connection inner ? inner : target;
    }

    @Override
    public <E> @Nullable E unwrap(Class<E> type) {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        E found = target instanceof Wrapped<?> pooled ? pooled.unwrap(type) : null;
        if (found instanceof Connection) {
            executor.bypassed();
        }
        return found;
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
