package io.github.deadline.it.mvc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.it.shared.WebAppContract;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;

@SpringBootTest(
        classes = MvcApp.class,
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = "spring.datasource.hikari.maximum-pool-size=1")
class MvcAppIT extends WebAppContract {

    @Autowired
    private HikariDataSource pool;

    @BeforeEach
    void warmUpTheDatabase() {
        assertThat(getWithin(60_000, "/count?rows=3").body()).isEqualTo("3");
    }

    @Test
    void waitForAFullPoolEndsWithTheBudget() throws SQLException {
        try (Connection onlyOne = pool.getConnection()) {
            assertExpired(getWithin(400, "/count?rows=3"), "pool");
        }

        assertThat(this.<Integer>actuator("poolwait", "$.pools.dataSource.size"))
                .isEqualTo(1);
        assertThat(this.<Integer>actuator("poolwait", "$.pools.dataSource.timeouts"))
                .isEqualTo(1);
    }

    @Test
    void runningQueryIsCancelledAndItsConnectionServesTheNext() {
        assertExpired(getWithin(500, "/count?rows=100000000000"), "sql");

        assertThat(getWithin(20_000, "/count?rows=3").body()).isEqualTo("3");
    }

    @Test
    void runsOnVirtualThreadsWhenAskedTo() {
        assertThat(getWithin(60_000, "/thread").body().startsWith("VirtualThread"))
                .isEqualTo(Boolean.getBoolean("spring.threads.virtual.enabled"));
    }
}
