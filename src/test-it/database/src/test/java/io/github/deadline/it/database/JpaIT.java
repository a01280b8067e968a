package io.github.deadline.it.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.p6spy.engine.wrapper.ConnectionWrapper;
import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;

/** Spring Data JPA over a schema that Flyway made, with p6spy's decorator around the pool. */
class JpaIT {

    private static final int BUDGET_MILLIS = 500;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import(BoxOffice.class)
    static class App {}

    private final HttpClient http = HttpClient.newHttpClient();
    private String address;

    @ParameterizedTest(name = "open-in-view={0}")
    @ValueSource(booleans = {true, false})
    void sqlEndsAtTheDeadlineAndWritesStayWhole(boolean openInView) throws Exception {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(App.class)
                .properties(database.springProperties())
                .properties("server.port=0", "spring.jpa.open-in-view=" + openInView)
                // Boot then derives a source for Flyway from the pool.
                .properties(openInView ? Map.of() : Map.of("spring.flyway.user", database.user()))
                // On a busy machine, a pause between two statements would be taken for a write.
                .properties("deadline.server.routes[0].pattern=/**", "deadline.server.routes[0].protected=false")
                .properties("logging.level.org.hibernate=off")
                .run()) {
            address = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port");
            DataSource source = app.getBean(DataSource.class);
            try (Connection connection = source.getConnection()) {
                assertThat(connection).isInstanceOf(ConnectionWrapper.class);
            }
            assertThat(send("POST", "/quick/1", 60_000).statusCode()).isEqualTo(200);

            assertCut(send("POST", "/swallows/10", BUDGET_MILLIS));
            assertThat(send("POST", "/flushes-late/20", BUDGET_MILLIS).statusCode())
                    .isEqualTo(200);
            // Preparing the query for its first use could take the budget, and the blame with it.
            assertThat(send("GET", "/read-only", BUDGET_MILLIS).statusCode()).isEqualTo(504);
            assertCut(send("GET", "/read-only", BUDGET_MILLIS));
            assertThat(send("POST", "/two-transactions/30", BUDGET_MILLIS).statusCode())
                    .isEqualTo(200);

            JdbcTemplate jdbc = new JdbcTemplate(source);
            assertThat(jdbc.queryForList("select id from ticket", Long.class))
                    .containsExactlyInAnyOrder(1L, 20L, 30L, 31L);
            assertThat(jdbc.queryForList("select query from pg_stat_activity where wait_event = 'PgSleep'"))
                    .isEmpty();
            await().until(() ->
                    source.unwrap(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections() == 0);
        }
    }

    private static void assertCut(HttpResponse<String> reply) {
        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.body()).contains("\"phase\":\"sql\"", "\"effects\":\"none\"");
    }

    private HttpResponse<String> send(String method, String path, int budgetMillis) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Deadline-Remaining-Ms", Integer.toString(budgetMillis))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
