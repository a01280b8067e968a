package io.github.deadline.benchmarks.idempotency;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Times an order without a key, with a new key, and repeated. They take turns, so drift touches all three alike. */
public final class IdempotencyBenchmark {

    private static final List<String> CASES = List.of("no key", "new key", "replay");

    private IdempotencyBenchmark() {}

    /** The one argument is the database, PostgreSQL by default. */
    public static void main(String[] args) throws IOException {
        TestDatabase database = TestDatabase.create(args.length == 0 ? Engine.POSTGRESQL : Engine.valueOf(args[0]));
        database.execute("CREATE TABLE orders (item VARCHAR(100))");
        try (var app = new SpringApplicationBuilder(Orders.class)
                .properties(database.springProperties())
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--server.tomcat.max-keep-alive-requests=-1",
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=warn",
                        "--deadline.idempotency.routes[0].pattern=/orders")) {
            URI orders =
                    URI.create("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port") + "/orders");
            measure(orders, order(1000), 20);
            print(orders, order(1000));
            print(orders, order(10_000));
        }
    }

    private static byte[] order(int bytes) {
        String start = "{\"item\":\"front row\",\"note\":\"";
        // Random, so that the database cannot compress the stored answer away.
        String note = new Random(1)
                .ints(bytes - start.length() - 2, 'a', 'z')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        return (start + note + "\"}").getBytes(StandardCharsets.UTF_8);
    }

    private static void print(URI orders, byte[] order) throws IOException {
        List<Histogram> micros = measure(orders, order, 10);
        for (int index = 0; index < CASES.size(); index++) {
            Histogram times = micros.get(index);
            System.out.printf(
                    "%5d bytes, %-8s median %5d us, p99 %5d us, %d requests%n",
                    order.length,
                    CASES.get(index),
                    times.getValueAtPercentile(50),
                    times.getValueAtPercentile(99),
                    times.getTotalCount());
        }
    }

    private static List<Histogram> measure(URI orders, byte[] order, int seconds) throws IOException {
        List<Histogram> micros = CASES.stream().map(name -> new Histogram(3)).toList();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        while (System.nanoTime() - end < 0) {
            Map<String, String> key =
                    Map.of("Idempotency-Key", UUID.randomUUID().toString());
            micros.get(0).recordValue(post(orders, order, Map.of()));
            micros.get(1).recordValue(post(orders, order, key));
            micros.get(2).recordValue(post(orders, order, key));
        }
        return micros;
    }

    private static long post(URI orders, byte[] order, Map<String, String> headers) throws IOException {
        long start = System.nanoTime();
        HttpURLConnection call = (HttpURLConnection) orders.toURL().openConnection();
        call.setDoOutput(true);
        call.setRequestProperty("Content-Type", "application/json");
        call.setRequestProperty("Accept", "application/json");
        headers.forEach(call::setRequestProperty);
        call.getOutputStream().write(order);
        try (InputStream reply = call.getInputStream()) {
            if (reply.readAllBytes().length != order.length) {
                throw new IOException("The order did not come back");
            }
        }
        return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start);
    }

    @EnableAutoConfiguration
    @RestController
    static class Orders {

        private final JdbcTemplate jdbc;

        Orders(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @PostMapping("/orders")
        Map<String, String> order(@RequestBody Map<String, String> order) {
            jdbc.update("INSERT INTO orders VALUES (?)", order.get("item"));
            return order;
        }
    }
}
