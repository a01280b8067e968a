package io.github.deadline.it.retries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.reactor.ReactorDeadlines;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.http.HttpMethod;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.resilience.retry.MethodRetryEvent;
import org.springframework.test.context.event.ApplicationEvents;
import org.springframework.test.context.event.RecordApplicationEvents;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@RecordApplicationEvents
@Timeout(60)
class FrameworkRetryIT {

    private static final Duration AMPLE = Duration.ofMinutes(1);

    @Autowired
    private Service service;

    @Autowired
    private RetryTemplate briskly;

    @Autowired
    private RetryTemplate hourly;

    @Autowired
    private RestClient.Builder builder;

    @Test
    void retriesThatFitAreMadeMarkedAndAnnounced(@Autowired ApplicationEvents events) throws IOException {
        try (DeadlineScope scope = Deadlines.within(AMPLE)) {
            assertThat(attempts(HttpMethod.GET, service::briskly)).containsExactly("1", "2", "3");
            assertThat(attempts(HttpMethod.GET, briskly::invoke)).containsExactly("1", "2", "3");
        }

        assertThat(events.stream(MethodRetryEvent.class).map(MethodRetryEvent::isRetryAborted))
                .containsExactly(false, false, false, true);
    }

    @Test
    void aDelayThatDoesNotFitEndsWithTheRealError() throws IOException {
        try (DeadlineScope scope = Deadlines.within(AMPLE)) {
            assertThat(attempts(HttpMethod.GET, service::hourly)).hasSize(1);
            assertThat(attempts(HttpMethod.GET, hourly::invoke)).hasSize(1);
        }
    }

    @Test
    void anUnkeyedWriteIsRepeatedOnlyWithNoDeadline() throws IOException {
        for (Consumer<Runnable> retry : List.<Consumer<Runnable>>of(service::briskly, briskly::invoke)) {
            assertThat(attempts(HttpMethod.POST, retry)).hasSize(3);
            try (DeadlineScope scope = Deadlines.within(AMPLE)) {
                assertThat(attempts(HttpMethod.POST, retry)).hasSize(1);
            }
        }
    }

    @Test
    void theMethodsOwnRulesHold() {
        AtomicInteger runs = new AtomicInteger();
        Runnable excluded = () -> {
            throw new IllegalArgumentException("run " + runs.incrementAndGet());
        };

        try (DeadlineScope scope = Deadlines.within(AMPLE)) {
            assertThatThrownBy(() -> service.briskly(excluded)).hasMessage("run 1");
            assertThatThrownBy(service.reactive(Mono.fromRunnable(excluded))::block)
                    .hasRootCauseMessage("run 4");
        }
    }

    @Test
    void aReactiveMethodIsVetoedForEachSubscriberThatHasADeadline(@Autowired WebClient.Builder clients)
            throws IOException {
        try (Stub stub = new Stub()) {
            WebClient client = clients.baseUrl(stub.url("127.0.0.1").toString()).build();
            Mono<Void> read = client.get().retrieve().bodyToMono(Void.class);
            Mono<Void> write = service.reactive(client.post().retrieve().bodyToMono(Void.class));

            assertThatThrownBy(service.reactive(read).transform(ReactorDeadlines.within(AMPLE))::block)
                    .matches(Exceptions::isRetryExhausted);
            assertThat(stub.attempts).containsExactly("1", "2", "3");

            assertThatThrownBy(write.transform(ReactorDeadlines.within(AMPLE))::block)
                    .hasMessageStartingWith("500");
            assertThat(stub.attempts).hasSize(4);

            assertThatThrownBy(write::block).matches(Exceptions::isRetryExhausted);
            assertThat(stub.attempts).hasSize(7);
        }
    }

    @Test
    void aStreamKeepsItsElementsAndEndsWithTheRealErrorWhenTheDelayDoesNotFit() {
        Flux<String> stream = service.hourlyStream(Flux.just("a", "b").concatWith(Mono.error(new IOException("lost"))));

        assertThat(stream.transform(ReactorDeadlines.within(AMPLE))
                        .onErrorResume(failure -> Mono.just(failure.getMessage()))
                        .toIterable())
                .containsExactly("a", "b", "lost");
    }

    @Test
    void eachLayerIsReportedAsCovered(@Autowired CoverageReport coverage) {
        assertThat(coverage.beans()).containsKeys("briskly", "hourly");
        assertThat(coverage.gaps()).isEmpty();
    }

    private List<String> attempts(HttpMethod method, Consumer<Runnable> retry) throws IOException {
        RestClient client = builder.build();
        try (Stub stub = new Stub()) {
            Runnable call = () ->
                    client.method(method).uri(stub.url("127.0.0.1")).retrieve().toBodilessEntity();
            assertThatThrownBy(() -> retry.accept(call)).hasMessageStartingWith("500");
            return stub.attempts;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableResilientMethods
    @Import(Service.class)
    static class App {

        @Bean
        RetryTemplate briskly() {
            return new RetryTemplate(RetryPolicy.builder()
                    .maxRetries(2)
                    .delay(Duration.ofMillis(1))
                    .build());
        }

        @Bean
        RetryTemplate hourly() {
            return new RetryTemplate(
                    RetryPolicy.builder().delay(Duration.ofHours(1)).build());
        }
    }

    static class Service {

        @Retryable(maxRetries = 2, delay = 1, excludes = IllegalArgumentException.class)
        public void briskly(Runnable work) {
            work.run();
        }

        @Retryable(delay = 3_600_000)
        public void hourly(Runnable work) {
            work.run();
        }

        @Retryable(delay = 3_600_000)
        public Flux<String> hourlyStream(Flux<String> work) {
            return work;
        }

        @Retryable(maxRetries = 2, delay = 1)
        public Mono<Void> reactive(Mono<Void> work) {
            return work;
        }
    }
}
