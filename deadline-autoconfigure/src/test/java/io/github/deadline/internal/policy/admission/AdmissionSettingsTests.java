package io.github.deadline.internal.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.autoconfigure.DeadlineAdmissionAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class AdmissionSettingsTests {

    private static final AutoConfigurations STARTER =
            AutoConfigurations.of(DeadlineAutoConfiguration.class, DeadlineAdmissionAutoConfiguration.class);

    private final ApplicationContextRunner plain =
            new ApplicationContextRunner().withConfiguration(STARTER).withBean(Clock.class, FakeClock::new);

    @ParameterizedTest
    @CsvSource({
        "deadline.admission.enabled=true, 143",
        "server.tomcat.threads.max=50, 30",
        "server.jetty.threads.max=90, 143",
        "server.tomcat.threads.max=8, 3",
        "deadline.admission.max-waiters=7, 7"
    })
    void waitersAreLimitedByTheContainersThreadsUnlessSet(String setting, int waiters) {
        new WebApplicationContextRunner()
                .withConfiguration(STARTER)
                .withBean(Clock.class, FakeClock::new)
                .withPropertyValues(setting)
                .run(context -> assertThat(waitersAtAPoolOfTen(context)).isEqualTo(waiters));
    }

    @Test
    void withNoServletContainerEveryoneMayWait() {
        plain.run(context -> assertThat(waitersAtAPoolOfTen(context)).isEqualTo(990));
    }

    @Test
    void itCanBeSwitchedOff() {
        plain.withPropertyValues("deadline.admission.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Admission.class));
    }

    @Test
    void aLimitBelowOneStopsStartUp() {
        plain.withPropertyValues("deadline.admission.max-waiters=0")
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("'max-waiters' must be at least 1"));
    }

    private static int waitersAtAPoolOfTen(ApplicationContext context) {
        Gate gate = context.getBean(Admission.class).openPool("pool", () -> 10, () -> false);
        BudgetRuntime runtime = context.getBean(BudgetRuntime.class);
        for (int i = 0; i < 1000; i++) {
            gate.enter(TestBudgets.get(runtime, 60_000).begin(StepRules.of(Phase.POOL)), Nanos.UNLIMITED);
        }
        // For as long as a burst may exceed the limit.
        ((FakeClock) runtime.clock()).advanceMillis(2000);
        return gate.waiting();
    }
}
