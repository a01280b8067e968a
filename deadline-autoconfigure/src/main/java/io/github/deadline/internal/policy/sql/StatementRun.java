package io.github.deadline.internal.policy.sql;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.Writes.Outcome;
import org.jspecify.annotations.Nullable;

/** A statement that may be sent. Say how it ended, and close it once. With no word its outcome is unknown. */
public final class StatementRun implements AutoCloseable {

    private final StatementRules rules;
    private final Step step;
    private final TransactionState transaction;

    private Outcome outcome = Outcome.UNKNOWN;

    StatementRun(StatementRules rules, Step step, TransactionState transaction) {
        this.rules = rules;
        this.step = step;
        this.transaction = transaction;
    }

    /** The adapter ends it, since it may outlast the statement's outcome. */
    public Step step() {
        return step;
    }

    public void succeeded() {
        outcome = rules.outcomeOfSuccess();
    }

    /** {@code sqlState} is null unless the server has said why. */
    public void failed(@Nullable String sqlState) {
        outcome = rules.outcomeOfFailure(sqlState);
    }

    /** The server has confirmed that our cancel undid it. */
    public void undone() {
        outcome = Outcome.DISCARDED;
    }

    @Override
    public void close() {
        rules.ended(step.budget().request(), transaction, outcome);
    }
}
