package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineListener;
import io.github.deadline.Phase;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineReportingAutoConfiguration;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.testing.TestBudgets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ListenersTest {

    @Test
    void oneThatThrowsSilencesNoOtherAndFloodsNoLog(CapturedOutput log) {
        List<String> heard = new ArrayList<>();
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class, DeadlineReportingAutoConfiguration.class))
                .withBean("faulty", DeadlineListener.class, () -> (route, expiry) -> {
                    throw new IllegalStateException("expected by the test");
                })
                .withBean("sound", DeadlineListener.class, () -> (route, expiry) -> heard.add(route))
                .run(context -> {
                    Budget spent = TestBudgets.get(context.getBean(BudgetRuntime.class), 0);
                    for (int i = 0; i < 3; i++) {
                        assertThatThrownBy(() -> spent.check(Phase.SQL)).isInstanceOf(DeadlineExceededException.class);
                    }
                });

        assertThat(heard).hasSize(3);
        assertThat(log.getOut().lines().filter(line -> line.contains("WARN") && line.contains("listener failed")))
                .hasSize(1);
    }
}
