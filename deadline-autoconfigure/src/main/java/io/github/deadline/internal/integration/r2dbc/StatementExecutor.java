package io.github.deadline.internal.integration.r2dbc;

import static io.github.deadline.internal.policy.sql.TransactionState.DOOMED;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.Writes.Outcome;
import io.github.deadline.internal.policy.shape.SqlShape;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.Dialect;
import io.github.deadline.internal.policy.sql.Revocation;
import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlClassifier;
import io.github.deadline.internal.policy.sql.SqlJudge;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.policy.sql.StatementRules;
import io.github.deadline.internal.policy.sql.StatementRun;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Applies the write rules to one borrowed connection. Its lock guards its statements' state too. */
final class StatementExecutor {

    private final Connection connection;
    private final PhysicalConnection link;
    private final Catalogue catalogue;
    private final Budget borrower;
    private final Transaction transaction;
    private final SqlSession<RuntimeException> session;
    private final List<Execution> running = new ArrayList<>(1);
    private final AtomicLong sqlNanos = new AtomicLong();

    private boolean closed;

    StatementExecutor(Connection connection, PhysicalConnection link, Catalogue catalogue, Budget borrower) {
        this.connection = connection;
        this.link = link;
        this.catalogue = catalogue;
        this.borrower = borrower;
        this.transaction = new Transaction(connection, link, this);
        this.session = new SqlSession<>(catalogue, transaction);
    }

    Sql classify(String sql) {
        return SqlClassifier.classifyPrepared(sql, link.dialect() == Dialect.MYSQL);
    }

    /** Runs the statements of a batch, or one statement. */
    Flux<Result> execute(List<Sql> statements, Form form, Publisher<? extends Result> results) {
        return Flux.deferContextual(context -> {
            Budget budget = budget(context);
            if (isClosed()) {
                // The connection may be another borrower's by now, so nothing may be cancelled on it.
                SqlSession.bypassed(budget);
                return Flux.<Result>from(results);
            }
            Flux<Result> run = new FluxOperator<Result, Result>(Flux.from(results)) {
                @Override
                public void subscribe(CoreSubscriber<? super Result> actual) {
                    new Execution(StatementExecutor.this, link, form)
                            .start(source, () -> named(plan(statements, form, budget), form.text()), actual);
                }
            };
            endIgnoredStatements();
            Mono<Void> first = preparation(statements, form, budget);
            return first == null
                    ? run
                    : call(budget, session::beginCall, () -> first).thenMany(run);
        });
    }

    /** For a call that is never refused or cancelled, but must not hang on a silent network. */
    <T> Mono<T> watch(Supplier<? extends Publisher<T>> call) {
        return Mono.deferContextual(context -> call(budget(context), session::beginCall, call));
    }

    /** As {@link #watch}, for a setting that the pool does not put back. */
    Mono<Void> change(Supplier<Publisher<Void>> call) {
        return Mono.deferContextual(context -> {
            synchronized (this) {
                session.changed(budget(context));
                transaction.state().statementEnded();
            }
            return watch(call);
        });
    }

    /** As {@link #watch}, for clean-up, whose failure on a link that we severed would hide the expiry behind it. */
    Mono<Void> tidy(Supplier<Publisher<Void>> call) {
        return Mono.deferContextual(
                        context -> isClosed() ? Mono.empty() : call(budget(context), SqlSession::beginUncut, call))
                .onErrorComplete(failure -> link.isSevered());
    }

    Mono<Void> begin(Supplier<Publisher<Void>> call, boolean readOnly) {
        return watch(() -> transaction.begin(call, readOnly));
    }

    Mono<Void> commit(Supplier<Publisher<Void>> call) {
        return Mono.deferContextual(
                context -> call(budget(context), SqlSession::beginUncut, () -> transaction.commit(call)));
    }

    Mono<Void> rollback() {
        return Mono.defer(() -> {
            synchronized (this) {
                transaction.state().rollbackStarted();
            }
            return tidy(transaction::rollBack);
        });
    }

    /** The borrower gets at the driver's own connection, through which anything can be written. */
    synchronized void bypassed() {
        session.changed(borrower);
        SqlSession.bypassed(borrower);
    }

    /** Whether the request that borrowed the connection is out of time, or has lost its caller. */
    boolean isBorrowerLate() {
        return borrower.isNearlySpent();
    }

    /**
     * Makes the connection fit for its next user, and runs {@code release}. While a statement still runs that happens
     * later, and the result does not wait for it.
     */
    Mono<Void> close(LongFunction<Mono<Void>> release) {
        synchronized (this) {
            if (closed) {
                return Mono.empty();
            }
            closed = true;
        }
        endIgnoredStatements();
        Mono<Void> end = Mono.defer(this::leaveNothingBehind).then(Mono.defer(() -> release.apply(sqlNanos.get())));
        if (link.isIdle()) {
            // Subscribed to only once, and never cancelled.
            return end.cache();
        }
        link.whenIdle(() -> BoundedConnection.inBackground(end));
        return Mono.empty();
    }

    private Mono<Void> leaveNothingBehind() {
        boolean retired;
        synchronized (this) {
            retired = session.mayBeLeftChanged() || link.isRetired();
        }
        Mono<Void> tidied = retired ? link.sever() : transaction.isDoomed() ? transaction.rollBack() : Mono.empty();
        return tidied.doOnTerminate(() -> transaction.end(retired ? Outcome.DISCARDED : Outcome.UNKNOWN));
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized void began(Execution execution) {
        running.add(execution);
    }

    synchronized void ended(Execution execution) {
        running.remove(execution);
    }

    void end(Step step) {
        step.end();
        sqlNanos.addAndGet(step.spentNanos());
    }

    /** What fails on a link that an expiry ended fails because of that, even if the expiry was caught. */
    synchronized Throwable explain(Throwable failure) {
        DeadlineExceededException earlier = link.isSevered() ? session.expiryBefore(failure) : null;
        if (earlier == null) {
            return failure;
        }
        R2dbcException explained = Failures.aftermath(SqlSession.SPOILT, earlier);
        explained.addSuppressed(failure);
        return explained;
    }

    /** Under {@code block()} a chain has no budget in its context, and goes on on the driver's threads. */
    private Budget budget(ContextView context) {
        Budget budget = context.hasKey(ReactiveBudgets.KEY) ? context.get(ReactiveBudgets.KEY) : borrower;
        return borrower.isShared() && !budget.isShared() && budget.isOfSameRequest(borrower) ? budget.shared() : budget;
    }

    private void endIgnoredStatements() {
        List<Execution> earlier;
        synchronized (this) {
            earlier = List.copyOf(running);
        }
        earlier.forEach(Execution::endIfIgnored);
    }

    /** Runs {@code work} to its end, whether or not the subscriber stays. Its step includes the wait for the line. */
    private <T> Mono<T> call(Budget budget, Function<Budget, Step> begin, Supplier<? extends Publisher<T>> work) {
        return Mono.create(sink -> {
            endIgnoredStatements();
            new Call<T>(this, link, begin.apply(budget), sink).start(work);
        });
    }

    /** What must run before the statement can be judged and cancelled, or null for nothing. */
    private @Nullable Mono<Void> preparation(List<Sql> statements, Form form, Budget budget) {
        Mono<Void> resumption = transaction.resumption();
        if (resumption == null && transaction.isDoomed()) {
            return null;
        }
        CatalogueQueries questions = new CatalogueQueries(connection, link, catalogue);
        boolean interposes = true;
        for (Sql sql : statements) {
            interposes &= !sql.dependsOnLastStatement();
        }
        Mono<Void> answers = questions.ask(() -> {
            for (Sql sql : statements) {
                if (SqlJudge.mayAskCatalogue(sql, budget)) {
                    questions.gather(sql);
                    // Only for the questions that it raises.
                    isRevocable(sql.kind(), sql, form, budget, questions);
                }
            }
        });
        return then(then(resumption, interposes && budget.isEnforced() ? link.introduction() : null), answers);
    }

    private boolean isRevocable(SqlKind kind, Sql sql, Form form, Budget budget, CatalogueQueries questions) {
        // The kind comes first, since the driver's answer can take a search of the text.
        return kind == SqlKind.DML
                && link.reportsCancelledWrites(form)
                && !transaction.isOpen()
                && Revocation.isAllowed(kind, sql, budget, catalogue, questions);
    }

    private static @Nullable Mono<Void> then(@Nullable Mono<Void> first, @Nullable Mono<Void> second) {
        return first == null || second == null ? (first == null ? second : first) : first.then(second);
    }

    private Plan named(Plan plan, String text) {
        plan.step().about(() -> SqlShape.of(text, link.dialect() == Dialect.POSTGRESQL));
        return plan;
    }

    private Plan plan(List<Sql> statements, Form form, Budget budget) {
        boolean repeated = form.bindings() > 1;
        SqlKind kind = kindOf(statements.get(0), budget);
        for (Sql next : statements.subList(1, statements.size())) {
            kind = kind.batchedWith(kindOf(next, budget));
        }
        if (repeated && kind == SqlKind.DML) {
            kind = SqlKind.BATCH;
        }
        boolean several = repeated || kind == SqlKind.BATCH || kind == SqlKind.UNCLEAR || kind == SqlKind.DDL;
        DeadlineExceededException doom = transaction.state().doomedBy();
        if (doom != null && kind != SqlKind.SESSION && kind != SqlKind.ROLLBACK) {
            throw Failures.aftermath(DOOMED, doom);
        }
        return switch (kind) {
            case READ, SCRATCH, DML, BATCH, ROUTINE, NO_ROLLBACK, UNCLEAR, DDL -> {
                CatalogueQueries unanswered = new CatalogueQueries(connection, link, catalogue);
                yield work(kind, several, isRevocable(kind, statements.get(0), form, budget, unanswered), budget);
            }
            // MySQL commits the open one, as it does before DDL.
            case BEGIN ->
                transaction.isOpen()
                        ? work(SqlKind.DDL, several, false, budget)
                        : uncut(kind, budget, (done, sqlState) -> {});
            case SESSION ->
                uncut(kind, budget, (done, sqlState) -> transaction.state().statementEnded());
            case COMMIT -> {
                transaction.state().commitStarted();
                yield uncut(
                        kind,
                        budget,
                        (done, sqlState) ->
                                transaction.end(done ? Outcome.APPLIED : StatementRules.outcomeOf(sqlState)));
            }
            case ROLLBACK ->
                uncut(kind, budget, (done, sqlState) -> transaction.end(done ? Outcome.DISCARDED : Outcome.UNKNOWN));
        };
    }

    private SqlKind kindOf(Sql sql, Budget budget) {
        CatalogueQueries unanswered = new CatalogueQueries(connection, link, catalogue);
        SqlKind kind = session.kindOf(sql, budget, unanswered);
        return kind == SqlKind.DML && unanswered.missesTables() && SqlJudge.mayAskCatalogue(sql, budget)
                ? SqlKind.NO_ROLLBACK
                : kind;
    }

    private Plan uncut(SqlKind kind, Budget budget, Plan.End onEnd) {
        return new Plan(SqlSession.beginUncut(budget), kind, false, false, onEnd, expiry -> expired(expiry, budget));
    }

    private Plan work(SqlKind kind, boolean several, boolean revocable, Budget budget) {
        boolean inTransaction = transaction.isOpen();
        boolean mysql = link.dialect() == Dialect.MYSQL;
        StatementRules rules = new StatementRules(kind, !inTransaction || (kind == SqlKind.DDL && mysql), revocable);
        Function<DeadlineExceededException, R2dbcException> onExpiry = expiry -> {
            R2dbcException failure = expired(expiry, budget);
            if (inTransaction && kind == SqlKind.READ) {
                transaction.state().lostRead(budget, mysql);
            }
            return failure;
        };
        StatementRun run;
        try {
            run = session.begin(rules, budget, inTransaction);
        } catch (DeadlineExceededException expiry) {
            throw onExpiry.apply(expiry);
        }
        Plan.End onEnd = (succeeded, sqlState) -> {
            transaction.state().statementEnded();
            if (succeeded) {
                run.succeeded();
            } else {
                run.failed(sqlState);
            }
            run.close();
            if (kind == SqlKind.DDL) {
                catalogue.forget();
            }
        };
        return new Plan(run.step(), kind, several, revocable, onEnd, onExpiry);
    }

    /** Books that something on the connection was cut or refused, and gives the exception for it. */
    synchronized R2dbcException expired(DeadlineExceededException expiry, Budget budget) {
        session.expired(expiry, budget, transaction.isOpen());
        return Failures.timeout("", expiry);
    }
}
