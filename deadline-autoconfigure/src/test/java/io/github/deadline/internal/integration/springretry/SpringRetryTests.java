package io.github.deadline.internal.integration.springretry;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Failed;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.retry.support.RetryTemplate;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
class SpringRetryTests {

    private final FakeCalls calls = new FakeCalls("keyed.idempotency-keys=true");

    @Autowired
    private Service service;

    @Autowired
    private RetryTemplate atOnce;

    @Autowired
    private RetryTemplate hourly;

    @Test
    void retriesThatFitAreMadeAndMarked() {
        Budget budget = calls.request(1_000);

        catchThrowable(() -> under(budget, () -> service.briskly(() -> calls.send("GET stock", 500))));

        assertThat(calls.header("Deadline-Attempt")).containsExactly(null, "2", "3");
        assertThat(budget.request().isRetryFutile()).isTrue();
    }

    @Test
    void aBackOffThatDoesNotFitEndsWithTheRealError() {
        Supplier<Integer> failing = () -> calls.send("GET stock", 500);

        assertThatThrownBy(() -> under(calls.request(1_000), () -> service.hourly(failing)))
                .isInstanceOf(Failed.class);
        assertThatThrownBy(() -> under(calls.request(1_000), () -> hourly.execute(context -> failing.get())))
                .isInstanceOf(Failed.class);

        assertThat(calls.vetoes).containsExactly("stock no-time", "stock no-time");
    }

    @Test
    void aTemplateWithNoBackOffIsVetoedTooAndItsRecoveryRuns() {
        int status = under(
                calls.request(1_000), () -> atOnce.execute(context -> calls.send("POST stock", 500), context -> 299));

        assertThat(status).isEqualTo(299);
        assertThat(calls.vetoes).containsExactly("stock unkeyed-write");
    }

    @Test
    void withNoDeadlineAllAttemptsAreMade() {
        catchThrowable(() -> service.briskly(() -> calls.send("POST stock", 500)));
        catchThrowable(() -> atOnce.execute(context -> calls.send("POST stock", 500)));

        assertThat(calls.sent).hasSize(6);
    }

    @Test
    void aWriteKeepsItsKeyWithNoDeadline(@Autowired Application context) throws Exception {
        try (AutoCloseable application = calls.installIn(context)) {
            catchThrowable(() -> service.briskly(() -> calls.send("POST keyed", 500)));
        }

        List<String> keys = calls.header("Idempotency-Key");
        assertThat(keys).hasSize(3).doesNotContainNull().containsOnly(keys.get(0));
    }

    @Test
    void eachLayerIsReportedAsCovered(@Autowired CoverageReport coverage) {
        assertThat(coverage.beans()).hasSize(3).containsKeys("atOnce", "hourly");
        assertThat(coverage.gaps()).isEmpty();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableRetry
    @Import(Service.class)
    @ImportAutoConfiguration({DeadlineAutoConfiguration.class, DeadlineSpringRetryAutoConfiguration.class})
    static class App {

        @Bean
        RetryTemplate atOnce() {
            return new RetryTemplate();
        }

        @Bean
        RetryTemplate hourly() {
            return RetryTemplate.builder().fixedBackoff(3_600_000).build();
        }
    }

    static class Service {

        @Retryable(backoff = @Backoff(1))
        public int briskly(Supplier<Integer> work) {
            return work.get();
        }

        @Retryable(backoff = @Backoff(3_600_000))
        public int hourly(Supplier<Integer> work) {
            return work.get();
        }
    }
}
