package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.post;
import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** Two instances open the checked-in table of format version 1. */
class TwoInstancesTests {

    @Nested
    class OnPostgreSql extends Cases {

        OnPostgreSql() {
            super(Engine.POSTGRESQL);
        }
    }

    @Nested
    class OnMariaDb extends Cases {

        OnMariaDb() {
            super(Engine.MARIADB);
        }
    }

    @Nested
    class OnH2 extends Cases {

        OnH2() {
            super(Engine.H2);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Cases {

        private final Engine engine;
        private List<ConfigurableApplicationContext> apps = List.of();

        Cases(Engine engine) {
            this.engine = engine;
        }

        @BeforeAll
        void start() throws Exception {
            TestDatabase database = TestDatabase.create(engine);
            try (Connection connection = database.connect()) {
                String dump = "idempotency/format-1-" + engine.name().toLowerCase(Locale.ROOT) + ".sql";
                ScriptUtils.executeSqlScript(connection, new ClassPathResource(dump));
            }
            apps = IntStream.range(0, 2)
                    .mapToObj(instance -> OrdersApp.on(database)
                            .run(
                                    "--server.tomcat.accept-count=1000",
                                    "--deadline.idempotency.create-table=false",
                                    "--deadline.idempotency.free-key-when=no-effects-seen"))
                    .toList();
        }

        @AfterAll
        void stop() {
            apps.forEach(ConfigurableApplicationContext::close);
        }

        @Test
        void aThousandDuplicatesAtOnceMakeOneRow() {
            List<CompletableFuture<HttpResponse<String>>> sent = IntStream.range(0, 1000)
                    .mapToObj(index -> OrdersApp.start(post(apps.get(index % 2), "/orders", "surge", "front row")))
                    .toList();
            List<HttpResponse<String>> replies =
                    sent.stream().map(CompletableFuture::join).toList();

            assertThat(apps.get(0).getBean(JdbcTemplate.class).queryForList("SELECT item FROM orders", String.class))
                    .containsOnlyOnce("front row");
            String answer =
                    send(post(apps.get(1), "/orders", "surge", "front row")).body();
            assertThat(answer).startsWith("front row ");
            assertThat(replies)
                    .allMatch(reply -> reply.statusCode() == 201
                            ? reply.body().equals(answer)
                            : reply.statusCode() == 409 && reply.body().contains("in-flight"))
                    .filteredOn(reply -> reply.statusCode() == 201
                            && reply.headers().firstValue("Idempotent-Replayed").isEmpty())
                    .hasSize(1);
        }

        @Test
        void everyKindOfRowOfFormatVersionOneStillAnswers() {
            HttpResponse<String> answered = repeat("v1-answered");
            assertThat(answered.statusCode()).isEqualTo(201);
            assertThat(answered.body()).isEqualTo("order 7");
            assertThat(answered.headers().firstValue("Location")).hasValue("/orders/7");
            assertThat(repeat("v1-error").statusCode()).isEqualTo(404);
            assertThat(repeat("v1-large").body()).contains("\"status\":409", "answer-not-kept");
            assertThat(repeat("v1-lost").body()).contains("\"status\":409", "outcome-unknown");
        }

        @Test
        void whenAskedAFailureThatWroteNothingFreesItsKey() {
            assertThat(isSecondAttemptReplayed("/fail/bug")).isFalse();
            assertThat(isSecondAttemptReplayed("/fail/written")).isTrue();
            assertThat(isSecondAttemptReplayed("/fail/gone")).isTrue();
        }

        private boolean isSecondAttemptReplayed(String path) {
            send(post(apps.get(0), path, "key", ""));
            return send(post(apps.get(1), path, "key", ""))
                    .headers()
                    .firstValue("Idempotent-Replayed")
                    .isPresent();
        }

        private HttpResponse<String> repeat(String key) {
            return send(post(apps.get(0), "/orders", key, "ticket"));
        }
    }
}
