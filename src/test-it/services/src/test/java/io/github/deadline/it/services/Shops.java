package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The shop, run once on stock Boot and once with the starter, with the peers that all tests share. */
enum Shops {
    STOCK,
    STARTER;

    static final int SHORT_MILLIS = 400;
    static final int AMPLE_MILLIS = 60_000;
    static final int TRIES = 8;

    /** Far less than a stuck job takes. */
    static final Duration ON_TIME = Duration.ofSeconds(10);

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static MongoServer mongo;
    private static Map<String, Object> settings;

    private ConfigurableApplicationContext context;

    static MongoServer mongo() {
        settings();
        return mongo;
    }

    synchronized ConfigurableApplicationContext context() {
        if (context == null) {
            context = new SpringApplicationBuilder(Shop.class)
                    .properties(settings())
                    .properties("deadline.enabled=" + (this == STARTER))
                    .run();
        }
        return context;
    }

    /** Sends a request with a budget, or with none if that is 0. */
    CompletableFuture<HttpResponse<String>> start(
            String method, String path, int budget, String body, String... headers) {
        String port = context().getEnvironment().getProperty("local.server.port");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (budget > 0) {
            request.header("Deadline-Remaining-Ms", Integer.toString(budget));
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> run(String method, String steps, int budget) {
        return start(method, "/run?steps=" + steps, budget, "").join();
    }

    /** Loads the classes on a step's path, which would otherwise use up a short budget. */
    void warm(String step) {
        HttpResponse<String> reply = run("GET", step + ":" + Job.taking(0) + ",sql", AMPLE_MILLIS);
        assertThat(reply.body()).isEqualTo("ok");
    }

    int rows(Job job) {
        return jdbc().queryForObject("select count(*) from entry where id = ?", Integer.class, job.id());
    }

    void awaitNoSql(Job job) {
        String running = "select count(*) from pg_stat_activity where state = 'active' and query like ?";
        await().pollDelay(Duration.ZERO)
                .atMost(ON_TIME)
                .until(() -> jdbc().queryForObject(running, Integer.class, "%" + job + "%") == 0);
    }

    String coverage(String name, String field) {
        String report = start("GET", "/actuator/deadline", 0, "").join().body();
        Map<String, Map<String, String>> coverage = JsonPath.read(report, "$.coverage");
        return coverage.getOrDefault(name, Map.of()).get(field);
    }

    private JdbcTemplate jdbc() {
        return context().getBean(JdbcTemplate.class);
    }

    static synchronized Map<String, Object> settings() {
        if (settings == null) {
            try {
                settings = startPeers();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return settings;
    }

    private static Map<String, Object> startPeers() throws IOException {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        database.execute("create table entry (id varchar(40))");
        mongo = new MongoServer();
        CustomizableThreadFactory threads = new CustomizableThreadFactory("peer-");
        threads.setDaemon(true);
        Map<String, Object> all = new HashMap<>(database.springProperties());
        all.put("spring.profiles.active", "shop");
        all.put("peer.mongo", mongo.uri("shop"));
        all.put("peer.grpc", new GrpcPeer().target());
        all.put("peer.http", new HttpPeer(Executors.newCachedThreadPool(threads)).origin());
        all.put(
                System.getProperty("boot.version").startsWith("3")
                        ? "spring.grpc.server.host"
                        : "spring.grpc.server.address",
                "127.0.0.1");
        return all;
    }
}
