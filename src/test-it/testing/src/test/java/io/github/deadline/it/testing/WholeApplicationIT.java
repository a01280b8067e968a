package io.github.deadline.it.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.test.DeadlineClock;
import io.github.deadline.test.DeadlineCoverage;
import io.github.deadline.test.TestBudget;
import io.github.deadline.test.WithFakeClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@SpringBootTest
@WithFakeClock
class WholeApplicationIT {

    @Autowired
    ApplicationContext application;

    @Autowired
    DeadlineClock clock;

    @Test
    @TestBudget("1h")
    void movingTheClockCancelsARunningStatement(@Autowired JdbcTemplate jdbc) {
        String endless = "SELECT MAX(x) FROM SYSTEM_RANGE(1, 9000000000) AS r(x) WHERE MOD(x, 2) = 0";
        var query = CompletableFuture.runAsync(Deadlines.carry(() -> jdbc.execute(endless)));
        await().until(() -> clock.pendingAlarms() > 0);
        clock.advance(Duration.ofHours(1));
        await().until(query::isDone);
        assertThatThrownBy(query::join).matches(Deadlines::isExceeded);
    }

    @Test
    void theParameterIsTheApplicationsClock(DeadlineClock given, @Autowired DeadlineClock wired) {
        assertThat(given).isSameAs(clock).isSameAs(wired);
    }

    @Test
    void aGapFailsWithItsFixUnlessAccepted() {
        assertThatThrownBy(() -> DeadlineCoverage.assertNoGaps(application))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("unpooled: ", "Fix: ");
        DeadlineCoverage.assertNoGaps(application, "unpooled");
    }

    @TestConfiguration
    static class Gap {

        @Bean(defaultCandidate = false)
        DataSource unpooled() {
            return new DriverManagerDataSource("jdbc:h2:mem:unpooled");
        }
    }
}
