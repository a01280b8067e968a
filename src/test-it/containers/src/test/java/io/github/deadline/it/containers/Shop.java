package io.github.deadline.it.containers;

import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.context.request.async.DeferredResult;

/** The same application runs on each container. */
@EnableAutoConfiguration
@RestController
class Shop {

    private final Semaphore door = new Semaphore(0);
    private final RestClient client;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    Shop(RestClient.Builder builder, JdbcClient jdbc, TransactionTemplate transactions) {
        this.client = builder.build();
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    Semaphore door() {
        return door;
    }

    @GetMapping("/held")
    void held() throws InterruptedException {
        door.acquire();
    }

    @GetMapping("/call")
    String call(@RequestParam URI url) {
        return client.get().uri(url).retrieve().body(String.class);
    }

    @GetMapping("/limited")
    @TimeLimiter(name = "patient")
    CompletableFuture<String> limited() {
        return new CompletableFuture<>();
    }

    @GetMapping("/container")
    String container(HttpServletRequest request) {
        return request.getServletContext().getClass().getName();
    }

    @GetMapping("/peer")
    String peer(HttpServletRequest request) {
        return request.getRemoteAddr();
    }

    @GetMapping("/deferred")
    DeferredResult<String> deferred(@RequestParam long timeout) {
        return new DeferredResult<>(timeout);
    }

    /** Nothing handles this timeout, so the container dispatches to the error page. */
    @GetMapping("/abandoned")
    void abandoned(HttpServletRequest request, HttpServletResponse response) {
        request.startAsync().setTimeout(200);
    }

    @GetMapping("/count")
    long count() {
        return jdbc.sql("select count(*) from entry").query(Long.class).single();
    }

    @PostMapping("/search")
    List<String> search(@RequestBody String customer) {
        return jdbc.sql("select step from entry where customer = ? order by id")
                .param(customer)
                .query(String.class)
                .list();
    }

    @PostMapping("/orders")
    String order(@RequestBody String customer, @RequestParam long before, @RequestParam long between)
            throws InterruptedException {
        Thread.sleep(before);
        write(customer, "reserved");
        Thread.sleep(between);
        transactions.executeWithoutResult(status -> {
            write(customer, "charged");
            write(customer, "confirmed");
        });
        return "ordered";
    }

    private void write(String customer, String step) {
        jdbc.sql("insert into entry (customer, step) values (?, ?)")
                .params(customer, step)
                .update();
    }
}
