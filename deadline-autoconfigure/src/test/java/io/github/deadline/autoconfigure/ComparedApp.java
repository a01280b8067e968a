package io.github.deadline.autoconfigure;

import com.zaxxer.hikari.HikariDataSource;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.config.BlockingExecutionConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An application that knows nothing of deadlines, and runs on either web stack. Its replies show every exception. */
@EnableAutoConfiguration
@RestController
class ComparedApp {

    private final Map<String, Callable<?>> jobs = new TreeMap<>();
    private final WebClient webClient;

    ComparedApp(
            HikariDataSource pool,
            TransactionTemplate transactions,
            @Qualifier("applicationTaskExecutor") AsyncTaskExecutor executor,
            RestClient restClient,
            WebClient.Builder webClient,
            RetryRegistry retries,
            TimeLimiterRegistry limiters,
            @Value("${callee}") URI callee) {
        this.webClient = webClient.baseUrl(callee.toString()).build();
        addSql(pool, new JdbcTemplate(pool), transactions);
        addCalls(restClient, retries);
        TimeLimiter limiter = limiters.timeLimiter("brief");
        jobs.put("time-limiter", () -> limiter.executeFutureSupplier(CompletableFuture::new));
        jobs.put("executor", () -> executor.submit(() -> "ran").get());
        jobs.put("executor-failure", () -> executor.submit(() -> fail()).get());
    }

    /** What {@code /jobs/NAME} can run. */
    List<String> jobNames() {
        return List.copyOf(jobs.keySet());
    }

    @RequestMapping("/jobs/{name}")
    String job(@PathVariable String name) {
        try {
            return String.valueOf(jobs.get(name).call());
        } catch (Exception failure) {
            return describe(failure);
        }
    }

    @GetMapping("/web-client/{path}")
    Mono<String> call(@PathVariable String path) {
        return webClient
                .get()
                .uri("/" + path)
                .retrieve()
                .bodyToMono(String.class)
                .onErrorResume(failure -> Mono.just(describe(failure)));
    }

    @PostMapping("/json")
    ResponseEntity<Map<String, Integer>> json(@RequestBody Map<String, Integer> body) {
        return ResponseEntity.created(URI.create("/json/1")).eTag("1").body(body);
    }

    @GetMapping("/thrown")
    String thrown() {
        return fail();
    }

    @GetMapping("/unavailable")
    Mono<String> unavailable() {
        return Mono.error(new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "Closed"));
    }

    @GetMapping("/late")
    Mono<String> late() {
        return Mono.just("late").delayElement(Duration.ofMillis(50));
    }

    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<Long> events() {
        return Flux.interval(Duration.ofMillis(20)).onBackpressureBuffer().take(3);
    }

    private void addSql(HikariDataSource pool, JdbcTemplate jdbc, TransactionTemplate transactions) {
        TransactionTemplate nested = new TransactionTemplate(transactions.getTransactionManager());
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        jobs.put("auto-commit", () -> insert(jdbc, 1) + insert(jdbc, 2));
        jobs.put("batch", () -> Arrays.toString(jdbc.batchUpdate(row(3), row(4))));
        jobs.put("broken-batch", () -> jdbc.batchUpdate(row(5), row(5)).length);
        jobs.put("commit", () -> transactions.execute(status -> insert(jdbc, 6) + insert(jdbc, 7)));
        jobs.put("rollback", () -> transactions.execute(status -> insert(jdbc, 8) + fail()));
        jobs.put(
                "savepoint",
                () -> transactions.execute(status -> {
                    insert(jdbc, 9);
                    try {
                        return nested.execute(savepoint -> insert(jdbc, 10) + insert(jdbc, 9));
                    } catch (DuplicateKeyException swallowed) {
                        return insert(jdbc, 11);
                    }
                }));
        jobs.put("bad-sql", () -> jdbc.queryForList("select nothing from nowhere"));
        jobs.put("slow-sql", () -> jdbc.queryForList("select 1 as one from pg_sleep(0.05)"));
        jobs.put("cursor", () -> cursor(pool));
        jobs.put("full-pool", () -> {
            try (Connection only = pool.getConnection()) {
                return only.equals(pool.getConnection());
            }
        });
        jobs.put("use-after-close", () -> {
            Connection connection = pool.getConnection();
            connection.close();
            return connection.createStatement();
        });
    }

    private void addCalls(RestClient client, RetryRegistry retries) {
        for (String path : List.of("echo", "slow", "failing", "cut-short")) {
            jobs.put(
                    "get-" + path, () -> client.get().uri("/" + path).retrieve().body(String.class));
        }
        jobs.put(
                "post",
                () -> client.post()
                        .uri("/echo")
                        .header(HttpHeaders.AUTHORIZATION, "Bearer token")
                        .body(Map.of("seats", 2))
                        .retrieve()
                        .body(String.class));
        jobs.put("retry", () -> {
            AtomicInteger attempts = new AtomicInteger();
            return retries.retry("thrice")
                    .executeCallable(() -> attempts.incrementAndGet() < 3
                            ? client.post().uri("/failing").retrieve().body(String.class)
                            : attempts);
        });
    }

    private static List<Object> cursor(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            try (PreparedStatement query = connection.prepareStatement("select generate_series(1, 5)")) {
                query.setFetchSize(2);
                query.setQueryTimeout(30);
                ResultSet rows = query.executeQuery();
                List<Object> seen = new ArrayList<>();
                while (rows.next()) {
                    seen.add(rows.getInt(1));
                }
                seen.addAll(List.of(query.getQueryTimeout(), connection.getNetworkTimeout()));
                seen.add(query.getConnection().equals(connection));
                return seen;
            }
        }
    }

    private static int insert(JdbcTemplate jdbc, int id) {
        return jdbc.update(row(id));
    }

    private static String row(int id) {
        return "insert into seat values (" + id + ")";
    }

    private static String fail() {
        throw new IllegalStateException("The application's own failure");
    }

    private static String describe(Throwable failure) {
        return failure + (failure.getCause() == null ? "" : " <- " + describe(failure.getCause()));
    }

    /** A bean, since Boot offers a reactive application no builder. */
    @Bean
    static RestClient restClient(@Value("${callee}") URI callee) {
        return RestClient.builder()
                .baseUrl(callee)
                .requestFactory(new JdkClientHttpRequestFactory())
                .build();
    }

    /** Handlers block, so WebFlux must run them off its event loop. */
    @Bean
    static WebFluxConfigurer blockingHandlers() {
        return new WebFluxConfigurer() {
            @Override
            public void configureBlockingExecution(BlockingExecutionConfigurer blocking) {
                blocking.setExecutor(new SimpleAsyncTaskExecutor());
            }
        };
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static NettyReactiveWebServerFactory netty() {
        return new NettyReactiveWebServerFactory();
    }
}
