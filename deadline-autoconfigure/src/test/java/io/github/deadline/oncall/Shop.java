package io.github.deadline.oncall;

import io.github.deadline.reactor.ReactorDeadlines;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.reactive.context.ReactiveWebApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An application that is slow in several ways, and knows nothing of the starter but how to carry a deadline. */
@EnableAutoConfiguration
@RestController
class Shop {

    private final JdbcTemplate jdbc;
    private final RestClient blocking;
    private final WebClient reactive;
    private final CircuitBreaker breaker;
    private final boolean webFlux;

    Shop(
            JdbcTemplate jdbc,
            ObjectProvider<RestClient.Builder> blocking,
            WebClient.Builder reactive,
            CircuitBreakerRegistry breakers,
            ApplicationContext context) {
        this.jdbc = jdbc;
        this.blocking = blocking.getIfAvailable(RestClient::builder).build();
        this.reactive = reactive.build();
        this.breaker = breakers.circuitBreaker("prices");
        this.webFlux = context instanceof ReactiveWebApplicationContext;
        breaker.transitionToForcedOpenState();
    }

    @GetMapping("/query/{seconds}")
    Mono<String> query(@PathVariable int seconds) {
        return run(() -> sleepInSql(seconds));
    }

    @GetMapping("/cached/{millis}")
    Mono<String> cached(@PathVariable int millis) {
        return run(() -> askUncoveredCache(millis) + sleepInSql(0));
    }

    @GetMapping("/cold")
    Mono<String> cold() {
        return run(() -> loadClassesForTwoSeconds() + sleepInSql(0));
    }

    @GetMapping("/think/{millis}")
    Mono<String> think(@PathVariable int millis) {
        return run(() -> askUncoveredCache(millis));
    }

    @PostMapping("/order/{seconds}")
    Mono<String> order(@PathVariable int seconds) {
        return run(() -> jdbc.update("insert into orders values ('s3cret')") + sleepInSql(seconds));
    }

    @GetMapping("/call/{port}")
    Mono<String> call(@PathVariable int port) {
        String url = "http://127.0.0.1:" + port + "/items/4711?key=s3cret";
        return webFlux
                ? reactive.get().uri(url).retrieve().bodyToMono(String.class)
                : run(() -> blocking.get().uri(url).retrieve().body(String.class));
    }

    @GetMapping("/price")
    Mono<String> price() {
        return run(() -> breaker.executeSupplier(() -> "fresh")).onErrorReturn("stale");
    }

    @GetMapping(path = "/download", produces = "text/event-stream")
    Flux<Long> download() {
        return Flux.interval(Duration.ZERO, Duration.ofMillis(700)).take(3);
    }

    private String sleepInSql(int seconds) {
        return jdbc.queryForObject("select 's3cret' from pg_sleep(" + seconds + ")", String.class);
    }

    private String askUncoveredCache(int millis) throws InterruptedException {
        Thread.sleep(millis);
        return "hit";
    }

    /** Stands for a first use of a large library, which the tests' own JVM has long had. */
    private String loadClassesForTwoSeconds() throws IOException, InterruptedException {
        byte[] code = new ClassPathResource("Shop.class", Shop.class).getContentAsByteArray();
        for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.SECONDS.toNanos(2); Thread.sleep(1)) {
            for (int i = 0; i < 4; i++) {
                new ClassLoader() {
                    {
                        defineClass(null, code, 0, code.length);
                    }
                };
            }
        }
        return "loaded ";
    }

    /** On the request's own thread where that may block. */
    private Mono<String> run(Callable<String> work) {
        if (webFlux) {
            return ReactorDeadlines.fromCallable(work).subscribeOn(Schedulers.boundedElastic());
        }
        try {
            return Mono.just(work.call());
        } catch (Exception failure) {
            return Mono.error(failure);
        }
    }
}
