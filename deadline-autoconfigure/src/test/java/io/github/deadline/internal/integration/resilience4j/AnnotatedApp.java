package io.github.deadline.internal.integration.resilience4j;

import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.ratelimiter.annotation.RateLimiter;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An application that uses Resilience4j's annotations and knows nothing of deadlines. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
@PropertySource("classpath:resilience4j.properties")
@Import(AnnotatedApp.Service.class)
class AnnotatedApp {

    static class Service {

        @Retry(name = "metered")
        public <T> T retried(Supplier<T> work) {
            return work.get();
        }

        @CircuitBreaker(name = "fair")
        public <T> CompletableFuture<T> guardedFuture(CompletableFuture<T> work) {
            return work;
        }

        @CircuitBreaker(name = "fair")
        public <T> Mono<T> guardedMono(Mono<T> work) {
            return work;
        }

        @Retry(name = "thrice")
        public <T> T retriedThrice(Supplier<T> work) {
            return work.get();
        }

        @Retry(name = "thrice")
        public <T> CompletableFuture<T> retriedFuture(Supplier<CompletableFuture<T>> work) {
            return work.get();
        }

        @Retry(name = "thrice")
        public <T> Mono<T> retriedMono(Mono<T> work) {
            return work;
        }

        @Bulkhead(name = "single")
        public String isolated() {
            return "in";
        }

        @Bulkhead(name = "single")
        public Mono<String> isolatedMono() {
            return Mono.just("in");
        }

        @Bulkhead(name = "pooled", type = Bulkhead.Type.THREADPOOL)
        public <T> CompletableFuture<T> pooled(Supplier<T> work) {
            return CompletableFuture.completedFuture(work.get());
        }

        @RateLimiter(name = "hourly")
        public String rationed() {
            return "in";
        }

        @RateLimiter(name = "hourly")
        public Mono<String> rationedMono() {
            return Mono.just("in");
        }

        @TimeLimiter(name = "patient")
        public <T> CompletableFuture<T> limitedFuture(Supplier<CompletableFuture<T>> work) {
            return work.get();
        }

        @TimeLimiter(name = "patient")
        public <T> Mono<T> limitedMono(Mono<T> work) {
            return work;
        }

        @TimeLimiter(name = "patient")
        public <T> Flux<T> limitedFlux(Flux<T> work) {
            return work;
        }
    }
}
