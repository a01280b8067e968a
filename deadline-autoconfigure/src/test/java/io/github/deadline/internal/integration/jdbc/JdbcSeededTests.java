package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.integration.jdbc.PlanController.Part;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Sends random plans of writes over HTTP, with budgets that end anywhere in them, and compares each reply with the
 * rows. {@code -Dseeded.requests}, {@code -Dseeded.seed} and {@code -Dseeded.engine} choose a larger or another run.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class JdbcSeededTests {

    private static final int REQUESTS = Integer.getInteger("seeded.requests", 240);
    private static final long SEED = Long.getLong("seeded.seed", 1);
    private static final int CLIENTS = 8;
    private static final int POOL_SIZE = 6;
    private static final int PATIENT_MILLIS = 60_000;

    private record Plan(int id, List<Part> parts, int budgetMillis) {

        int rows() {
            return parts.stream().mapToInt(part -> part.rows).sum();
        }
    }

    private record Answer(Plan plan, int status, String phase, String effects) {}

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import(PlanController.class)
    static class App {}

    private final Random random = new Random(SEED);
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Part> choices = new ArrayList<>(List.of(Part.values()));
    private int planned;
    private String address;
    private TestDatabase database;
    private HikariDataSource pool;

    static Stream<Engine> engines() {
        String only = System.getProperty("seeded.engine");
        return only == null ? Stream.of(Engine.values()) : Stream.of(Engine.valueOf(only));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void everyReplyAgreesWithTheRows(Engine engine) throws Exception {
        database = TestDatabase.create(engine);
        database.execute("create table entries (request int)");
        try (TcpProxy proxy = engine == Engine.H2
                        ? null
                        : TcpProxy.to(database.server().port());
                ConfigurableApplicationContext app = start(proxy == null ? database.url() : database.url(proxy))) {
            address = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port");
            pool = app.getBean(HikariDataSource.class);
            assertServesAgain();

            List<Answer> calm = send(plans(REQUESTS), () -> {});
            assertWhole(calm, "calm");
            // Where a budget ends is a matter of chance, so go on until one has ended in a statement.
            for (int round = 0;
                    round < 20
                            && calm.stream().noneMatch(answer -> answer.phase().equals("sql"));
                    round++) {
                calm = send(plans(REQUESTS / 4), () -> {});
                assertWhole(calm, "calm");
            }
            assertThat(calm).extracting(Answer::phase).contains("sql");
            if (proxy == null) {
                return;
            }

            Random faults = new Random(SEED);
            // Now and then for longer than the starter waits for a cancel.
            Runnable delayCancels = () ->
                    proxy.delayNewConnections(Duration.ofMillis(faults.nextInt(40) == 0 ? 600 : faults.nextInt(30)));
            assertWhole(send(plans(REQUESTS / 4), delayCancels), "delayed cancels");
            proxy.restore();

            // Spring commits a callback's SQL by resuming auto-commit, and hides a network failure in that.
            choices.remove(Part.TRANSACTION_WITH_CALLBACK);
            assertTruthful(send(plans(REQUESTS / 4), every(6, proxy::cut)), "cut link");
            assertServesAgain();

            assertTruthful(send(plans(REQUESTS / 4), every(100, database.server()::restart)), "restarted server");
            assertServesAgain();
        }
    }

    /** Runs {@code fault} at the first tick, and then at every {@code period}th. */
    private static Runnable every(int period, Runnable fault) {
        AtomicInteger ticks = new AtomicInteger();
        return () -> {
            if (ticks.getAndIncrement() % period == 0) {
                fault.run();
            }
        };
    }

    private ConfigurableApplicationContext start(String url) {
        return new SpringApplicationBuilder(App.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("database", database))
                .properties(Map.of(
                        "server.port",
                        0,
                        "spring.datasource.url",
                        url,
                        "spring.datasource.username",
                        database.user(),
                        "spring.datasource.hikari.maximum-pool-size",
                        POOL_SIZE,
                        "logging.level.io.github.deadline",
                        "error",
                        "logging.level.io.github.deadline.internal.integration.servlet",
                        "off",
                        "logging.level.org.springframework.jdbc",
                        "off",
                        "logging.level.org.springframework.transaction",
                        "off",
                        "logging.level.org.apache.catalina",
                        "off"))
                .run();
    }

    private List<Plan> plans(int count) {
        return Stream.generate(this::plan).limit(count).toList();
    }

    private Plan plan() {
        List<Part> parts = Stream.generate(() -> choices.get(random.nextInt(choices.size())))
                .limit(1 + random.nextInt(4))
                .toList();
        int length = parts.stream()
                .mapToInt(part -> part.waits * PlanController.WAIT_MILLIS + 2)
                .sum();
        // The wider ranges reach the later steps on a slow machine.
        int budget = 1 + random.nextInt((length + 4) << random.nextInt(3));
        return new Plan(planned++, parts, random.nextInt(6) == 0 ? PATIENT_MILLIS : budget);
    }

    /** Runs {@code fault} twenty times a second meanwhile. */
    private List<Answer> send(List<Plan> plans, Runnable fault) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        List<Future<Answer>> replies =
                plans.stream().map(plan -> clients.submit(() -> send(plan))).toList();
        clients.shutdown();
        while (!clients.awaitTermination(50, TimeUnit.MILLISECONDS)) {
            fault.run();
        }
        List<Answer> answers = new ArrayList<>();
        for (Future<Answer> reply : replies) {
            answers.add(reply.get());
        }
        return answers;
    }

    private Answer send(Plan plan) throws IOException, InterruptedException {
        String parts = plan.parts().stream().map(Part::name).collect(Collectors.joining(","));
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + "/plan?id=" + plan.id() + "&parts=" + parts))
                .header("Deadline-Remaining-Ms", Integer.toString(plan.budgetMillis()))
                // No step here is long enough to count as stuck, so it takes a safe method to have them cut.
                .method(plan.id() % 4 == 0 ? "POST" : "GET", HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        String phase = reply.headers().firstValue("Deadline-Exceeded").orElse("");
        return new Answer(
                plan, reply.statusCode(), phase, phase.isEmpty() ? "" : JsonPath.read(reply.body(), "$.effects"));
    }

    /** Each request wrote all of its rows or none, and only its own budget made it fail. */
    private void assertWhole(List<Answer> answers, String round) {
        Map<Integer, Integer> rows = assertTruthful(answers, round);
        assertThat(answers)
                .filteredOn(answer -> answer.status() != 200)
                .allMatch(answer -> !answer.phase().isEmpty(), "is an expiry")
                .allMatch(answer -> answer.plan().budgetMillis() != PATIENT_MILLIS, "had a short budget")
                .noneMatch(answer -> rows.containsKey(answer.plan().id()));
    }

    /** No reply claims more or less than the database holds. Returns the number of rows by request. */
    private Map<Integer, Integer> assertTruthful(List<Answer> answers, String round) {
        await().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        Map<Integer, Integer> rows = new HashMap<>();
        new JdbcTemplate(new DriverManagerDataSource(database.url(), database.user(), ""))
                .query("select request, count(*) from entries group by request", (RowCallbackHandler)
                        row -> rows.put(row.getInt(1), row.getInt(2)));
        Map<String, Integer> tally = new TreeMap<>();
        for (Answer answer : answers) {
            int written = rows.getOrDefault(answer.plan().id(), 0);
            if (answer.status() == 200) {
                assertThat(written)
                        .as("%s: rows of %s", round, answer)
                        .isEqualTo(answer.plan().rows());
            } else if (answer.effects().startsWith("none")) {
                assertThat(written).as("%s: rows of %s", round, answer).isZero();
            }
            tally.merge((answer.status() + " " + answer.phase() + " " + answer.effects()).trim(), 1, Integer::sum);
        }
        System.out.println(database + ", seed " + SEED + ", " + round + ": " + tally);
        return rows;
    }

    /** The whole pool comes back: a leaked connection or permit would leave one of these borrows waiting. */
    private void assertServesAgain() {
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(() -> canHold(POOL_SIZE));
        await().ignoreExceptions()
                .until(() -> send(new Plan(planned++, List.of(Part.values()), PATIENT_MILLIS))
                                .status()
                        == 200);
    }

    private boolean canHold(int connections) throws SQLException {
        if (connections == 0) {
            return true;
        }
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute("select 1") && canHold(connections - 1);
        }
    }
}
