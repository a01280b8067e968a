package io.github.deadline.sample.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.test.DeadlineClock;
import io.github.deadline.test.DeadlineCoverage;
import io.github.deadline.test.TestBudget;
import io.github.deadline.test.WithFakeClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;

/** How a service tests itself with deadline-test. */
@SpringBootTest
@WithFakeClock
class InventoryTests {

    @Test
    void everyWaitObeysTheBudget(@Autowired ApplicationContext application) {
        DeadlineCoverage.assertNoGaps(application);
    }

    @Test
    @TestBudget("30s")
    void noSeatIsTakenForACustomerWhoHasLeft(DeadlineClock clock, @Autowired EventRepository events) {
        Event before = events.find(1).orElseThrow();

        clock.advance(Duration.ofSeconds(30));

        assertThatThrownBy(() -> events.reserve(1, 2)).matches(Deadlines::isExceeded);
        try (var noDeadline = Deadlines.detached()) {
            assertThat(events.find(1)).contains(before);
        }
    }
}
