package io.github.deadline.internal.integration.annotation;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadline;
import io.github.deadline.Deadlines;
import io.github.deadline.WithDeadline;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.reactor.ReactorDeadlines;
import io.github.deadline.testing.FakeClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.publisher.Mono;

class WithDeadlineTest {

    private final FakeClock clock = new FakeClock();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DeadlineAutoConfiguration.class, WithDeadlineAutoConfiguration.class))
            .withBean(FakeClock.class, () -> clock);

    @ParameterizedTest
    @ValueSource(strings = {"3s", "3000", "PT3S", "3000ms", " 3S "})
    void itOpensABudgetAndNeverExtendsOne(String budget) {
        runner.withPropertyValues("budget=" + budget).withBean(Reports.class).run(context -> {
            Reports reports = context.getBean(Reports.class);

            assertThat(reports.build()).hasSeconds(3);
            try (var scope = Deadlines.within(Duration.ofMillis(50))) {
                assertThat(reports.build()).hasMillis(50);
            }
            assertThat(Deadlines.current()).isEmpty();
        });
    }

    @Test
    void aMonoGetsItsBudgetAtEachSubscription() {
        runner.withBean(Reports.class).run(context -> {
            Mono<Duration> report = context.getBean(Reports.class).buildLater();
            clock.advanceMillis(5_000);

            assertThat(report.block()).hasMillis(200);
        });
    }

    @Test
    void jobsListenersAndVoidAsyncMethodsGetTheirOwn() {
        runner.withBean(Jobs.class).run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            CompletableFuture<Duration> listener = new CompletableFuture<>();
            CompletableFuture<Duration> async = new CompletableFuture<>();

            context.publishEvent(new Sold(listener));
            jobs.sendMail(async);

            assertThat(jobs.scheduled().get(10, TimeUnit.SECONDS)).hasMillis(100);
            assertThat(listener.get(10, TimeUnit.SECONDS)).hasMillis(200);
            assertThat(async.get(10, TimeUnit.SECONDS)).hasMillis(300);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "0", "-1s"})
    void aBadBudgetStopsStartUpAndNamesTheMethod(String budget) {
        runner.withPropertyValues("budget=" + budget)
                .withBean(Reports.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("Reports.build"));
    }

    @Test
    void aMethodThatNoProxyCanReachStopsStartUp() {
        runner.withBean(Unreachable.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("private"));
    }

    @Test
    void switchedOffItDoesNothing() {
        runner.withPropertyValues("deadline.enabled=false")
                .withBean(Reports.class)
                .run(context ->
                        assertThat(context.getBean(Reports.class).build()).isNull());
    }

    private static Duration remaining() {
        return Deadlines.current().map(Deadline::remaining).orElse(null);
    }

    record Sold(CompletableFuture<Duration> seen) {}

    static class Reports {

        @WithDeadline("${budget:1s}")
        Duration build() {
            return remaining();
        }

        @WithDeadline("200ms")
        Mono<Duration> buildLater() {
            return ReactorDeadlines.current().map(Deadline::remaining);
        }
    }

    @EnableAsync
    @EnableScheduling
    static class Jobs {

        private final CompletableFuture<Duration> scheduled = new CompletableFuture<>();

        CompletableFuture<Duration> scheduled() {
            return scheduled;
        }

        @Scheduled(initialDelay = 1)
        @WithDeadline("100ms")
        void sweep() {
            scheduled.complete(remaining());
        }

        @EventListener
        @WithDeadline("200ms")
        void on(Sold event) {
            event.seen().complete(remaining());
        }

        @Async
        @WithDeadline("300ms")
        void sendMail(CompletableFuture<Duration> seen) {
            seen.complete(remaining());
        }
    }

    static class Unreachable {

        @WithDeadline("1s")
        private void hidden() {}
    }
}
