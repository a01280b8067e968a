package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;

class WorkerPoolAdapterTest {

    private final Step step =
            TestBudgets.runtime(new FakeClock()).jobBudget(Nanos.UNLIMITED).begin(StepRules.of(Phase.POOL));

    @Test
    void aPoolTellsWhyItCannotConnectUntilItCan() throws SQLException {
        try (BasicDataSource pool = new BasicDataSource()) {
            Driver driver = mock(Driver.class);
            Connection connection = mock(Connection.class);
            when(connection.isValid(anyInt())).thenReturn(true);
            when(driver.connect(any(), any()))
                    .thenThrow(new SQLException("Connection refused", "08001"))
                    .thenReturn(connection);
            pool.setDriver(driver);
            pool.setUrl("jdbc:test");
            pool.setMaxTotal(1);
            pool.setMaxWait(Duration.ofMillis(1));
            PoolAdapter adapter = DbcpAdapter.of(pool);

            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> adapter.borrow(step, 0));
            assertThat(adapter.connectFailure()).contains("Connection refused");

            try (Connection only = adapter.borrow(step, 0)) {
                assertThat(only).isNotNull();
                assertThatExceptionOfType(SQLException.class).isThrownBy(() -> adapter.borrow(step, 0));
                assertThat(adapter.connectFailure()).isNull();
            }
        }
    }
}
