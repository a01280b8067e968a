package io.github.deadline.sample.lab.drill;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

/** Each route goes wrong in one way. Most also run a sound query, which a report must not blame. */
@RestController
@RequestMapping("/drill")
class TroubleController {

    private static final Duration CACHE_TIME = Duration.ofMillis(1_500);
    private static final Duration DRAWING_TIME = Duration.ofMillis(1_200);
    private static final Duration PRINTING_TIME = Duration.ofMillis(100);
    private static final int ATTEMPTS = 10;

    private final DataSource database;
    private final JdbcClient jdbc;
    private final RestClient arena;
    private final CircuitBreaker breaker;
    private final Executor printers;
    private final BlockingQueue<Connection> leaked = new ArrayBlockingQueue<>(100);

    TroubleController(
            DataSource database,
            RestClient.Builder builder,
            @Value("${shop.venues.arena}") String arena,
            CircuitBreakerRegistry breakers,
            @Qualifier("printers") Executor printers) {
        this.database = database;
        this.jdbc = JdbcClient.create(database);
        this.arena = builder.baseUrl("http://" + arena).build();
        this.breaker = breakers.circuitBreaker(
                "offers",
                CircuitBreakerConfig.custom()
                        .slidingWindowSize(4)
                        .minimumNumberOfCalls(4)
                        .build());
        this.printers = printers;
    }

    @GetMapping("/leak")
    void leak() throws SQLException {
        leaked.add(database.getConnection());
    }

    @DeleteMapping("/leak")
    void giveBack() throws SQLException {
        for (Connection connection = leaked.poll(); connection != null; connection = leaked.poll()) {
            connection.close();
        }
    }

    @GetMapping("/cached")
    long cached() throws InterruptedException {
        askCache();
        return countEvents();
    }

    /** Stands for a client that the starter does not know. */
    private static void askCache() throws InterruptedException {
        Thread.sleep(CACHE_TIME.toMillis());
    }

    @GetMapping("/insistent")
    @Nullable
    String insistent() {
        for (int attempt = 1; ; attempt++) {
            try {
                return askArena();
            } catch (HttpServerErrorException failure) {
                if (attempt == ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    @GetMapping("/offer")
    @Nullable
    String offer() {
        try {
            return breaker.executeSupplier(this::askArena);
        } catch (CallNotPermittedException | HttpServerErrorException unavailable) {
            return "No offer today";
        }
    }

    @GetMapping("/seating-plan")
    long seatingPlan() {
        draw();
        return countEvents();
    }

    /** It ends by the clock, so the work that it makes is bounded however slow the machine is. */
    private static void draw() {
        long end = System.nanoTime() + DRAWING_TIME.toNanos();
        while (end - System.nanoTime() > 0) {
            Thread.onSpinWait();
        }
    }

    @GetMapping("/ticket")
    long ticket() {
        return CompletableFuture.supplyAsync(this::print, printers).join();
    }

    private long print() {
        long events = countEvents();
        LockSupport.parkNanos(PRINTING_TIME.toNanos());
        return events;
    }

    private @Nullable String askArena() {
        return arena.get().uri("/prices/{id}", 1).retrieve().body(String.class);
    }

    private long countEvents() {
        return jdbc.sql("select count(*) from events where name <> 'hunter2'")
                .query(Long.class)
                .single();
    }
}
