package io.github.deadline.it.cloud;

import io.github.deadline.reactor.ReactorDeadlines;
import java.util.List;
import java.util.concurrent.Callable;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A WebFlux gateway that also makes calls and queries of its own. */
@SpringBootConfiguration
@EnableAutoConfiguration
class CloudApp {

    static final List<String> CLIENTS = List.of("webclient");

    static final String ENDLESS_QUERY = "select sum(x) from system_range(1, 1000000000000) where mod(x, 7) = 3";

    @Bean
    @LoadBalanced
    WebClient.Builder balanced() {
        return WebClient.builder();
    }

    @RestController
    static class Calls {

        private final WebClient client;
        private final JdbcTemplate jdbc;

        Calls(@LoadBalanced WebClient.Builder builder, JdbcTemplate jdbc) {
            this.client = builder.build();
            this.jdbc = jdbc;
        }

        @GetMapping("/call/webclient/{service}/{path}")
        Mono<String> call(@PathVariable String service, @PathVariable String path) {
            return client.get()
                    .uri("http://" + service + "/" + path)
                    .retrieve()
                    .bodyToMono(String.class)
                    .onErrorResume(
                            WebClientResponseException.InternalServerError.class,
                            reply -> Mono.just("500 " + reply.getResponseBodyAsString()));
        }

        @GetMapping("/stand-in")
        String standIn() {
            return "stand-in";
        }

        @GetMapping("/query/{how}")
        Mono<Long> query(@PathVariable String how) {
            Callable<Long> query = () -> jdbc.queryForObject(ENDLESS_QUERY, Long.class);
            return (how.equals("carried") ? ReactorDeadlines.fromCallable(query) : Mono.fromCallable(query))
                    .subscribeOn(Schedulers.boundedElastic());
        }
    }
}
