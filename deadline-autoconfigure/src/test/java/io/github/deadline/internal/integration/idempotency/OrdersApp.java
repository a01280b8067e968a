package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.TestDatabase;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.server.ResponseStatusException;

/** A service whose every handler counts its runs. */
@EnableAutoConfiguration
@RestController
class OrdersApp {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final AtomicInteger runs = new AtomicInteger();
    final BlockingQueue<CompletableFuture<String>> held = new LinkedBlockingQueue<>();
    private final JdbcTemplate jdbc;

    OrdersApp(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    static SpringApplicationBuilder on(TestDatabase database) {
        database.execute("CREATE TABLE IF NOT EXISTS orders (item VARCHAR(200))");
        return new SpringApplicationBuilder(OrdersApp.class)
                .properties(database.springProperties())
                .properties(
                        "server.port=0",
                        "server.shutdown=immediate",
                        "deadline.idempotency.routes[0].pattern=/required",
                        "deadline.idempotency.routes[0].required=true",
                        "deadline.idempotency.routes[1].pattern=/**");
    }

    static int port(ConfigurableApplicationContext app) {
        return app.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    static HttpRequest.Builder post(ConfigurableApplicationContext app, String path, String key, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port(app) + path))
                .header("Content-Type", "text/plain;charset=UTF-8")
                .POST(BodyPublishers.ofString(body));
        return key == null ? request : request.header("Idempotency-Key", key);
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return start(request).join();
    }

    static CompletableFuture<HttpResponse<String>> start(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString());
    }

    @PostMapping({"/orders", "/required"})
    ResponseEntity<String> order(@RequestBody String item) {
        int run = runs.incrementAndGet();
        jdbc.update("INSERT INTO orders VALUES (?)", item);
        return ResponseEntity.created(URI.create("/orders/" + run))
                .header("Set-Cookie", "basket=" + run)
                .header("X-Seats", "a", "b")
                .body(item + " " + run);
    }

    @PostMapping("/held")
    String held() {
        return later().join();
    }

    @PostMapping("/later")
    CompletableFuture<String> later() {
        runs.incrementAndGet();
        CompletableFuture<String> answer = new CompletableFuture<>();
        held.add(answer);
        return answer;
    }

    @PostMapping("/raw")
    void raw(HttpServletRequest request) {
        AsyncContext async = request.startAsync();
        async.start(() -> {
            try {
                async.getResponse().getWriter().print("café " + runs.incrementAndGet());
            } catch (IOException failure) {
                throw new IllegalStateException(failure);
            }
            async.complete();
        });
    }

    @PostMapping("/empty")
    ResponseEntity<Void> empty() {
        runs.incrementAndGet();
        return ResponseEntity.noContent().build();
    }

    @PostMapping("/redirect")
    void redirect(HttpServletResponse response) throws IOException {
        response.sendRedirect("/orders/" + runs.incrementAndGet());
    }

    @PostMapping("/form")
    String form(@RequestParam String seat, @RequestParam String row, HttpServletRequest request) throws IOException {
        return runs.incrementAndGet() + " " + seat + " " + row + " "
                + request.getReader().readLine();
    }

    @PostMapping("/upload")
    String upload(@RequestParam MultipartFile file) throws IOException {
        return runs.incrementAndGet() + " " + new String(file.getBytes());
    }

    @PostMapping("/fail/{how}")
    void fail(@PathVariable String how) throws InterruptedException {
        runs.incrementAndGet();
        switch (how) {
            case "gone" -> throw new ResponseStatusException(HttpStatus.GONE);
            case "denied" -> throw new AccessDeniedException("expected by the test");
            case "written" -> jdbc.update("INSERT INTO orders VALUES ('half')");
            case "late" -> {
                Thread.sleep(Deadlines.current().orElseThrow().remaining().toMillis() + 20);
                Deadlines.check();
            }
            default -> {}
        }
        throw new IllegalStateException("expected by the test");
    }
}
