package io.github.deadline.internal.policy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.time.ManualClock;
import io.github.deadline.testing.TestBudgets;
import org.junit.jupiter.api.Test;

class SqlSessionTests {

    private static final StatementRules AUTO_COMMIT_INSERT = new StatementRules(SqlKind.DML, true, false);

    private final ManualClock clock = new ManualClock(0);
    private final Budget budget = TestBudgets.post(TestBudgets.runtime(clock), 1_000);
    private final Writes writes = budget.request().writes();

    @Test
    void aWriteThatIsClosedWithNoWordMayHaveApplied() {
        session(() -> {}).begin(AUTO_COMMIT_INSERT, budget, false).close();

        assertThat(writes.hasLastingEffect()).isTrue();
    }

    @Test
    void aWriteThatBrokeAConstraintHasChangedNothing() {
        try (StatementRun run = session(() -> {}).begin(AUTO_COMMIT_INSERT, budget, false)) {
            assertThat(writes.arePossible()).isTrue();
            run.failed("23505");
        }

        assertThat(writes.arePossible()).isFalse();
    }

    @Test
    void aWriteThatAnErrorKeepsFromBeginningDoesNotStayInFlight() {
        SqlSession<RuntimeException> session = session(() -> {
            throw new StackOverflowError();
        });

        assertThatExceptionOfType(StackOverflowError.class)
                .isThrownBy(() -> session.begin(new StatementRules(SqlKind.ROUTINE, true, false), budget, false));
        assertThat(writes.arePossible()).isFalse();
    }

    private SqlSession<RuntimeException> session(Runnable whenAsked) {
        TransactionState state = new TransactionState();
        return new SqlSession<>(new Catalogue(clock), new SqlSession.Transaction<>() {
            @Override
            public TransactionState state() {
                return state;
            }

            @Override
            public boolean isReadOnly() {
                return false;
            }

            @Override
            public boolean isInCallback() {
                whenAsked.run();
                return false;
            }
        });
    }
}
