package io.github.deadline.it.retries;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory;
import org.springframework.test.util.ReflectionTestUtils;

/** Spring Cloud CircuitBreaker keeps its own threads where the starter cannot reach them. */
class HiddenBreakerFieldsIT {

    @AfterEach
    void show() {
        ReflectionTestUtils.setField(PrivateField.class, "hidden", null);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "BREAKER_.*")
    void aMissingFieldIsAGapAndCallsRunWithNoDeadline(PrivateField field) {
        assertThat(field.exists()).isTrue();
        ReflectionTestUtils.setField(PrivateField.class, "hidden", field);
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class, DeadlineResilience4jAutoConfiguration.class))
                .withBean(
                        "breakers",
                        Resilience4JCircuitBreakerFactory.class,
                        () -> new Resilience4JCircuitBreakerFactory(
                                CircuitBreakerRegistry.ofDefaults(), TimeLimiterRegistry.ofDefaults(), null))
                .run(app -> {
                    assertThat(app.getBean(CoverageReport.class).gaps()).containsOnlyKeys("breakers");
                    try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
                        String result = app.getBean(Resilience4JCircuitBreakerFactory.class)
                                .create("any")
                                .run(() -> {
                                    Deadlines.check();
                                    return "ran";
                                });
                        assertThat(result).isEqualTo("ran");
                    }
                });
    }
}
