package io.github.deadline.it.retries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.integration.springretry.DeadlineFrameworkRetryAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.Assert;

/** Spring 7's {@code @Retryable} still retries where the starter cannot reach it, or is told not to. */
class HiddenMembersIT {

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "RETRYABLE_.*")
    void aMissingMemberIsAGapAndRetriesAreMade(PrivateField member) {
        assertThat(member.exists()).isTrue();
        hide(member);
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class, DeadlineFrameworkRetryAutoConfiguration.class))
                .withUserConfiguration(Flaky.class)
                .run(app -> {
                    assertThat(app.getBean(CoverageReport.class).gaps()).hasSize(1);
                    try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
                        assertThat(app.getBean(Flaky.class).attempts()).isEqualTo(2);
                    }
                });
    }

    @Test
    void anExcludedBeanIsRetriedWithNoTimeLeftAndAnotherIsNot() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class, DeadlineFrameworkRetryAutoConfiguration.class))
                .withBean("legacy", Flaky.class)
                .withBean("current", Flaky.class)
                .withPropertyValues("deadline.exclude-beans=legacy")
                .run(app -> {
                    assertThat(app.getBean(CoverageReport.class).gaps()).containsOnlyKeys("legacy");
                    try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
                        assertThat(app.getBean("legacy", Flaky.class).attempts())
                                .isEqualTo(2);
                        assertThatIllegalStateException().isThrownBy(app.getBean("current", Flaky.class)::attempts);
                    }
                });
    }

    @AfterEach
    void show() {
        hide(null);
    }

    private static void hide(PrivateField field) {
        ReflectionTestUtils.setField(PrivateField.class, "hidden", field);
    }

    @EnableResilientMethods
    static class Flaky {

        private int attempts;

        @Retryable(delay = 1)
        public int attempts() {
            Assert.state(++attempts == 2, "Not yet");
            return attempts;
        }
    }
}
