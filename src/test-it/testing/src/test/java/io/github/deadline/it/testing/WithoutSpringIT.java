package io.github.deadline.it.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.test.DeadlineClock;
import io.github.deadline.test.DeadlineCoverage;
import io.github.deadline.test.TestBudget;
import io.github.deadline.test.WithFakeClock;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;

@WithFakeClock
@TestBudget("2s")
class WithoutSpringIT {

    @AfterEach
    void theBudgetEndsWithTheTestMethod() {
        assertThat(Deadlines.current()).isEmpty();
    }

    @RepeatedTest(2)
    void eachRunSpendsABudgetOfItsOwn(DeadlineClock clock) {
        clock.advance(Duration.ofMillis(1500));
        assertThat(Deadlines.current().orElseThrow().remaining()).hasMillis(500);
        clock.advance(Duration.ofMillis(500));
        assertThatThrownBy(Deadlines::check).matches(Deadlines::isExceeded);
    }

    @TestFactory
    DynamicTest aDynamicTestHasABudgetToo() {
        return DynamicTest.dynamicTest(
                "2 s",
                () -> assertThat(Deadlines.current().orElseThrow().remaining()).hasSeconds(2));
    }

    @Test
    @TestBudget("1m")
    void theNearestBudgetCounts() {
        assertThat(Deadlines.current().orElseThrow().remaining()).hasMinutes(1);
    }

    @Test
    void theCoverageCheckFailsWhereTheStarterIsAbsent() {
        assertThatThrownBy(() -> DeadlineCoverage.assertNoGaps(new DefaultListableBeanFactory()))
                .hasMessageContaining("not running");
    }

    @Nested
    class Inner {

        @Test
        void inheritsBudgetAndClock() {
            assertThat(Deadlines.current().orElseThrow().remaining()).isEqualTo(Duration.ofSeconds(2));
        }
    }
}
