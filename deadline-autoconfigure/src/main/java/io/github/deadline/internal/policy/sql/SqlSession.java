package io.github.deadline.internal.policy.sql;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.Writes.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The write rules of one borrowed connection. Each call to the driver gets its step here. The adapter guards it
 * against other threads, except for {@link #beginCall}, which reads no state outside a callback.
 *
 * @param <X> what the adapter's driver throws
 */
public final class SqlSession<X extends Exception> {

    /** Why a call fails after {@link #expiryBefore}. */
    public static final String SPOILT = "An earlier statement on this connection was cut. ";

    private final Transaction<X> transaction;
    private final SessionState state = new SessionState();
    private final SqlJudge judge;

    private @Nullable DeadlineExceededException lastExpiry;

    /** What an adapter knows of its connection's transaction. */
    public interface Transaction<X extends Exception> {

        TransactionState state();

        /** Asked only in a clean-up, since a driver may have to ask its server. */
        boolean isReadOnly() throws X;

        /** Whether the SQL is a callback's, which is committed with nobody to hear of a failure. */
        default boolean isInCallback() {
            return false;
        }
    }

    public SqlSession(Catalogue catalogue, Transaction<X> transaction) {
        this.transaction = transaction;
        this.judge = new SqlJudge(catalogue, state);
    }

    /** Whether the request has been stopped or shed, so that what it does now is clean-up. */
    public static boolean isCleaningUp(Budget budget) {
        return budget.request().isStoppedOrShed();
    }

    /** For what is awaited once sent, as a commit is. */
    public static Step beginUncut(Budget budget) {
        return budget.beginAnyway(StatementRules.UNCUT);
    }

    /** A read of an unsafe request is ended only when it is stuck, and one that gives rows is not. */
    public static boolean letsAnsweredReadFinish(Budget budget) {
        return !budget.request().isSafe();
    }

    /** What {@code sql} will do if it is run now. */
    public SqlKind kindOf(Sql sql, Budget budget, Catalogue.Source<X> source) throws X {
        return judge.kindOf(sql, budget.request(), source);
    }

    /** For a call that is never refused or cancelled, but must not hang on a silent network. */
    public Step beginCall(Budget budget) {
        return budget.beginAnyway(mustFinish(budget) ? StatementRules.UNCUT : StatementRules.CUT);
    }

    /**
     * For a query, or further rows of one.
     *
     * @throws DeadlineExceededException if it must not begin
     */
    public Step beginRead(Budget budget, boolean inTransaction) throws X {
        boolean beforeWrite = inTransaction && isCleaningUp(budget) && !transaction.isReadOnly();
        return beginCancellable(budget, beforeWrite ? StatementRules.READ_BEFORE_WRITE : StatementRules.CUT);
    }

    /**
     * Books a statement and begins its step.
     *
     * @throws DeadlineExceededException if it must not be sent
     */
    public StatementRun begin(StatementRules rules, Budget budget, boolean inTransaction) throws X {
        if (rules.onlyReads()) {
            return new StatementRun(rules, beginRead(budget, inTransaction), transaction.state());
        }
        rules.started(budget.request(), transaction.state());
        Step step = null;
        try {
            StepRules cut = rules.stepRules();
            step = rules.isCancellable() ? beginCancellable(budget, cut) : budget.begin(cut);
            return new StatementRun(rules, step, transaction.state());
        } finally {
            if (step == null) {
                rules.ended(budget.request(), transaction.state(), Outcome.DISCARDED);
            }
        }
    }

    /** The borrower changes a setting that not every pool puts back. */
    public void changed(Budget budget) {
        state.changed(budget.request());
    }

    /** The borrower gets at the driver's own objects, through which anything can be written. */
    public static void bypassed(Budget budget) {
        budget.request().writes().declare(FinishReason.UNWRAPPED_JDBC);
    }

    /** Something on the connection was cut or refused, which dooms the transaction that it was in. */
    public void expired(DeadlineExceededException expiry, Budget budget, boolean inTransaction) {
        lastExpiry = expiry;
        state.cut();
        if (inTransaction) {
            transaction.state().doom(expiry, budget.request().writes());
        }
    }

    /** The expiry that has spoilt the connection, unless {@code failure} names one already. */
    public @Nullable DeadlineExceededException expiryBefore(Throwable failure) {
        return lastExpiry == null || Expiries.findLocal(failure) != null ? null : lastExpiry;
    }

    /** Whether an expiry may have kept the borrower from undoing a change, so that nobody else may get the session. */
    public boolean mayBeLeftChanged() {
        return state.mayBeLeftChanged();
    }

    private Step beginCancellable(Budget budget, StepRules rules) {
        return mustFinish(budget) ? beginUncut(budget) : budget.begin(rules);
    }

    /** Spring would hide the rollback of a callback's writes, so after any write its SQL is left to finish. */
    private boolean mustFinish(Budget budget) {
        return transaction.isInCallback()
                && (transaction.state().hasWritten()
                        || budget.request().writes().hasLastingEffect());
    }
}
