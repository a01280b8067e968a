package io.github.deadline.test;

import static io.github.deadline.test.TrialRequests.AMPLE;
import static io.github.deadline.test.TrialRequests.ENDLESS;
import static io.github.deadline.test.TrialRequests.ON_TIME;
import static io.github.deadline.test.TrialRequests.PAST_SHORT;
import static io.github.deadline.test.TrialRequests.SHORT;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.spi.InboundScope;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The tests that an integration's reads must pass. A JUnit test class implements it, and so inherits them. */
public interface ReadBehaviours extends IntegrationUnderTest {

    /** Reads through the application's client, and fails unless the answer is the one that belongs to {@code id}. */
    void read(String id) throws Exception;

    @Test
    default void aStalledReadEndsOnTimeUnderTheIntegrationsName() throws Exception {
        read("warm");
        try (AutoCloseable stall = TrialRequests.stall(this, ENDLESS);
                InboundScope request = TrialRequests.open(this, SHORT)) {
            long start = System.nanoTime();
            Throwable failure = catchThrowable(() -> read("stalled"));

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(ON_TIME);
            assertThat(Expiries.find(failure))
                    .as("the expiry behind %s", failure)
                    .extracting(DeadlineExceededException::phaseName)
                    .isEqualTo(integrationName());
            assertThat(request.hasChangedNothing()).isTrue();
        }
    }

    @Test
    default void aLateReadIsRefused() throws Exception {
        read("warm");
        try (InboundScope request = TrialRequests.open(this, SHORT)) {
            TrialRequests.awaitDeadline();

            TrialRequests.assertRefused(() -> read("late"));
        }
    }

    @Test
    default void readsThatWereEndedLeaveNothingForLaterOnes() throws Exception {
        read("warm");
        try (AutoCloseable stall = TrialRequests.stall(this, ENDLESS)) {
            for (int i = 0; i < 12; i++) {
                String id = "ended-" + i;
                try (InboundScope request = TrialRequests.open(this, AMPLE);
                        DeadlineScope scope = Deadlines.within(Duration.ofMillis(30))) {
                    assertThatThrownBy(() -> read(id)).matches(Deadlines::isExceeded, "is an expiry");
                }
            }
        }

        assertThat(Thread.interrupted()).as("an interrupt was left").isFalse();
        assertThat(Deadlines.current()).isEmpty();
        for (int i = 0; i < 12; i++) {
            try (InboundScope request = TrialRequests.open(this, AMPLE)) {
                read("later-" + i);
            }
        }
    }

    @Test
    default void aReadsTimeIsBookedUnderTheIntegrationsName() throws Exception {
        read("warm");
        try (InboundScope request = TrialRequests.open(this, AMPLE)) {
            read("timed");

            RequestState state = requireNonNull(ThreadScope.current()).request();
            await().dontCatchUncaughtExceptions()
                    .atMost(ON_TIME)
                    .untilAsserted(() -> assertThat(state.timeParts())
                            .anyMatch(part -> part.kind().equals(integrationName()) && part.nanos() > 0));
        }
    }

    @Test
    default void aStalledReadWithNoDeadlineIsAwaited() throws Exception {
        read("warm");
        try (AutoCloseable stall = TrialRequests.stall(this, PAST_SHORT)) {
            assertThatNoException().isThrownBy(() -> read("patient"));
        }
    }
}
