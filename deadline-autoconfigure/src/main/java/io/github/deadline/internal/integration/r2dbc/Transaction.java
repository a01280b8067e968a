package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.policy.sql.StatementRules;
import io.github.deadline.internal.policy.sql.TransactionState;
import io.r2dbc.spi.Connection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** Opens and ends an R2DBC connection's transaction, and rolls it back once it is doomed. The caller holds the line. */
final class Transaction implements SqlSession.Transaction<RuntimeException> {

    private final Connection connection;
    private final PhysicalConnection link;

    /** The {@link StatementExecutor}'s, which guards the state. */
    private final Object lock;

    private final TransactionState state = new TransactionState();

    /** Opens the current transaction once more. Null unless it was opened through the connection's own method. */
    private @Nullable Supplier<Publisher<Void>> reopen;

    private boolean readOnly;

    Transaction(Connection connection, PhysicalConnection link, Object lock) {
        this.connection = connection;
        this.link = link;
        this.lock = lock;
    }

    @Override
    public TransactionState state() {
        return state;
    }

    /** Both drivers follow the server's own word on this, so they know of a BEGIN statement too. */
    boolean isOpen() {
        return !link.isAutoCommit();
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    boolean isDoomed() {
        synchronized (lock) {
            return state.doomedBy() != null;
        }
    }

    Publisher<Void> begin(Supplier<Publisher<Void>> call, boolean onlyReads) {
        synchronized (lock) {
            if (!isOpen()) {
                state.end(Outcome.UNKNOWN);
                reopen = call;
                readOnly = onlyReads;
            }
        }
        return call.get();
    }

    Mono<Void> commit(Supplier<Publisher<Void>> call) {
        Mono<Void> resumption = resumption();
        return resumption == null
                ? commitUnlessDoomed(call)
                : resumption.then(Mono.defer(() -> commitUnlessDoomed(call)));
    }

    private Mono<Void> commitUnlessDoomed(Supplier<Publisher<Void>> call) {
        synchronized (lock) {
            DeadlineExceededException doom = state.doomedBy();
            if (doom != null) {
                return rollBack().then(Mono.error(Failures.timeout(TransactionState.DOOMED, doom)));
            }
            state.commitStarted();
        }
        return Mono.defer(() -> Mono.from(call.get()))
                .doOnSuccess(nothing -> end(Outcome.APPLIED))
                .doOnError(failure -> end(StatementRules.outcomeOf(Failures.sqlState(failure))));
    }

    /** A doomed transaction that cannot be rolled back ends with its link, so that nothing can commit it later. */
    Mono<Void> rollBack() {
        return Mono.defer(() -> link.isSevered() ? Mono.<Void>empty() : Mono.from(connection.rollbackTransaction()))
                .onErrorResume(failure -> isDoomed() ? link.sever() : Mono.error(failure))
                .doOnSuccess(nothing -> end(Outcome.DISCARDED));
    }

    /** Lets a doomed transaction go on where the rules allow it. Null where they do not, or it is not doomed. */
    @Nullable
    Mono<Void> resumption() {
        Supplier<Publisher<Void>> again;
        boolean hasRun;
        synchronized (lock) {
            again = reopen;
            if (again == null || link.isSevered() || !state.takeChanceToResume()) {
                return null;
            }
            hasRun = state.hasRun();
        }
        // PostgreSQL refuses all else after a cancel, and there is nothing to lose.
        Mono<Void> afresh = hasRun
                ? Mono.empty()
                : Mono.defer(() -> Mono.from(connection.rollbackTransaction()))
                        .then(Mono.defer(() -> Mono.from(again.get())));
        return afresh.doOnSuccess(nothing -> {
            synchronized (lock) {
                state.liftDoom();
            }
        });
    }

    void end(Outcome outcome) {
        synchronized (lock) {
            state.end(outcome);
            reopen = null;
            readOnly = false;
        }
    }
}
