package io.github.deadline.it.mvc;

import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Knows nothing of the starter. */
@EnableAutoConfiguration
@RestController
class MvcApp {

    private final RestClient client;
    private final JdbcClient jdbc;

    MvcApp(RestClient.Builder builder, JdbcClient jdbc) {
        this.client = builder.build();
        this.jdbc = jdbc;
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

    @GetMapping("/count")
    long count(@RequestParam long rows) {
        return jdbc.sql("select count(*) from system_range(1, ?) where rand() < 2")
                .param(rows)
                .query(Long.class)
                .single();
    }

    @GetMapping("/thread")
    String thread() {
        return Thread.currentThread().toString();
    }
}
