package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class LazyTransactionsTests {

    @Test
    void aSwallowedRefusalOfTheFirstStatementRollsTheRestBack() {
        try (Rig rig = Rig.on(Engine.H2);
                var request = rig.post(60_000)) {
            var lazy = new LazyConnectionDataSourceProxy(rig.pool);
            JdbcTemplate jdbc = new JdbcTemplate(lazy);
            TransactionTemplate tx = new TransactionTemplate(new JdbcTransactionManager(lazy));

            assertThatThrownBy(() -> tx.executeWithoutResult(status -> {
                        try (var spent = Deadlines.within(Duration.ZERO)) {
                            assertThatThrownBy(() -> jdbc.update("insert into items values (1, 0)"))
                                    .matches(Deadlines::isExceeded);
                        }
                        jdbc.update("insert into items values (2, 0)");
                    }))
                    .matches(Deadlines::isExceeded);
            assertThat(rig.inserted()).isEmpty();

            tx.executeWithoutResult(status -> jdbc.update("insert into items values (3, 0)"));
            assertThat(rig.inserted()).containsExactly(3);
        }
    }
}
