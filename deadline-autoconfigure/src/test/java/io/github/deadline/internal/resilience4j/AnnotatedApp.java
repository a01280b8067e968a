package io.github.deadline.internal.resilience4j;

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
