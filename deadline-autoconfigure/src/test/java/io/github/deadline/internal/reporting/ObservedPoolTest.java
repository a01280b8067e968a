package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.RunningApp;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class ObservedPoolTest {

    @Test
    void observeModeShowsWhatWouldHaveBeenShedAndWhatItCostThePool() throws Exception {
        try (RunningApp app = new RunningApp(
                WebApplicationType.SERVLET,
                List.of(Pools.class, Shop.class),
                "deadline.mode=observe",
                "management.endpoints.web.exposure.include=deadline,poolwait")) {
            HikariDataSource pool = app.bean(HikariDataSource.class);
            Connection taken = pool.getConnection();
            var reply = app.start("GET /stock", "Deadline-Remaining-Ms", "100");
            await().until(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 1);

            app.clock().advanceMillis(150);
            taken.close();

            assertThat(reply.get().statusCode()).isEqualTo(200);
            await().untilAsserted(
                            () -> assertThat(app.send("GET /actuator/deadline").body())
                                    .contains("\"shed in pool, then succeeded\":1"));
            assertThat(app.send("GET /actuator/poolwait").body()).contains("\"heldAfterDeadlineMs\":30.0");
            assertThat(app.send("GET /actuator/deadline").body())
                    .contains("\"pool\":{\"kind\":\"pool\",\"level\":\"enforced\"}");
            assertThat(app.send("DELETE /actuator/deadline").statusCode())
                    .as("write operations are off by default")
                    .isEqualTo(405);
        }
    }

    static class Pools {

        @Bean
        HikariDataSource pool() {
            HikariDataSource pool = DataSourceBuilder.create()
                    .type(HikariDataSource.class)
                    .url("jdbc:h2:mem:observed")
                    .build();
            pool.setMaximumPoolSize(1);
            return pool;
        }
    }

    @RestController
    record Shop(DataSource pool, FakeClock clock) {

        @GetMapping("/stock")
        String stock() throws SQLException {
            try (Connection connection = pool.getConnection()) {
                clock.advanceMillis(30);
                return "ok";
            }
        }
    }
}
