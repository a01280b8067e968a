package io.github.deadline.it.webflux;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.net.URI;
import java.time.Duration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Knows nothing of the starter, except to make a method throw an expiry. */
@EnableAutoConfiguration
@RestController
class WebFluxApp {

    private final WebClient client;

    WebFluxApp(WebClient.Builder builder) {
        this.client = builder.build();
    }

    @GetMapping("/call")
    Mono<String> call(@RequestParam URI url) {
        return client.get().uri(url).retrieve().bodyToMono(String.class);
    }

    @GetMapping("/limited")
    @TimeLimiter(name = "patient")
    Mono<String> limited() {
        return Mono.never();
    }

    @GetMapping("/thrown")
    String thrown() {
        try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
            Deadlines.check();
            return "in time";
        }
    }

    @ExceptionHandler
    ResponseEntity<String> any(RuntimeException failure) {
        return ResponseEntity.internalServerError().body("caught");
    }

    @GetMapping("/never")
    Mono<String> never() {
        return Mono.never();
    }
}
