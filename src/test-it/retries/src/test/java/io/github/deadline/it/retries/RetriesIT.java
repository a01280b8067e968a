package io.github.deadline.it.retries;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadline;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.reactor.ReactorDeadlines;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory;
import org.springframework.cloud.client.circuitbreaker.Customizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "resilience4j.retry.configs.default.wait-duration=1ms",
            "resilience4j.timelimiter.configs.default.timeout-duration=60s",
            "deadline.dependencies.localhost.retry.backoff=1ms",
            "deadline.dependencies.localhost.breaker.enabled=true"
        })
class RetriesIT {

    @AutoClose
    private final Stub stub = new Stub();

    @Autowired
    private Service service;

    @Autowired
    private Resilience4JCircuitBreakerFactory breakers;

    @Autowired
    private RestClient.Builder restClients;

    @Autowired
    private WebClient.Builder webClients;

    RetriesIT() throws Exception {}

    @Test
    void aCloudBreakerCarriesTheDeadlineTightenedByItsTimeLimiter() {
        Supplier<Duration> left =
                () -> Deadlines.current().map(Deadline::remaining).orElseThrow();

        try (DeadlineScope scope = Deadlines.within(ofMinutes(10))) {
            assertThat(breakers.create("single").run(left)).isBetween(ofSeconds(30), ofSeconds(60));
            assertThat(breakers.create("member", "group").run(left)).isBetween(ofSeconds(30), ofSeconds(60));
            assertThat(breakers.create("single")
                            .run(() -> Thread.currentThread().getName()))
                    .startsWith("own-");
        }
        assertThat(breakers.create("single").run(Deadlines::current)).isEmpty();
    }

    @Test
    void aCloudBreakerFallsBackAtTheDeadline() {
        CompletableFuture<Boolean> hung = new CompletableFuture<>();

        try (DeadlineScope scope = Deadlines.within(ofMillis(200))) {
            assertThat(breakers.create("hung").run(hung::join, Deadlines::isExceeded))
                    .isTrue();
        } finally {
            hung.complete(false);
        }
    }

    @Test
    void bothRetryAnnotationsLeaveAnUnkeyedWriteAlone() {
        Runnable write = () -> restClients
                .build()
                .post()
                .uri(stub.url("127.0.0.1") + "/" + stub.attempts.size())
                .retrieve()
                .toBodilessEntity();

        try (DeadlineScope scope = Deadlines.within(ofMinutes(1))) {
            assertThatThrownBy(() -> service.resilience4j(write)).isInstanceOf(HttpServerErrorException.class);
            assertThatThrownBy(() -> service.springRetry(write)).isInstanceOf(HttpServerErrorException.class);
        }

        assertThat(stub.attempts).containsExactly("1", "1");
    }

    @Test
    void aDependencysOwnRetryIsNotMultipliedByTheApplications(@Autowired RetryRegistry registry) {
        Runnable read = () ->
                restClients.build().get().uri(stub.url("localhost")).retrieve().toBodilessEntity();
        Mono<String> reactiveRead = webClients
                .build()
                .get()
                .uri(stub.url("localhost"))
                .retrieve()
                .bodyToMono(String.class)
                .transformDeferred(RetryOperator.of(registry.retry("thrice")));

        try (DeadlineScope scope = Deadlines.within(ofMinutes(1))) {
            assertThatThrownBy(() -> service.resilience4j(read)).isInstanceOf(HttpServerErrorException.class);
        }
        assertThatThrownBy(() -> reactiveRead
                        .transform(ReactorDeadlines.within(ofMinutes(1)))
                        .block())
                .isInstanceOf(WebClientResponseException.class);

        assertThat(stub.attempts).containsExactly("1", "2", "1", "2");
    }

    @Test
    void aReactiveTimeLimiterEndsAtTheDeadline() {
        try (DeadlineScope scope = Deadlines.within(ofMillis(200))) {
            assertThatThrownBy(service.never()::block)
                    .hasCauseInstanceOf(TimeoutException.class)
                    .matches(Deadlines::isExceeded);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableRetry
    @Import(Service.class)
    static class App {

        @Bean
        Customizer<Resilience4JCircuitBreakerFactory> ownThreads() {
            return factory -> factory.configureExecutorService(
                    Executors.newCachedThreadPool(new CustomizableThreadFactory("own-")));
        }
    }

    static class Service {

        @Retry(name = "thrice")
        public void resilience4j(Runnable work) {
            work.run();
        }

        @Retryable(backoff = @Backoff(1))
        public void springRetry(Runnable work) {
            work.run();
        }

        @TimeLimiter(name = "patient")
        public Mono<String> never() {
            return Mono.never();
        }
    }
}
