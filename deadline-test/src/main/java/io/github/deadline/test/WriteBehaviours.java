package io.github.deadline.test;

import static io.github.deadline.test.TrialRequests.ENDLESS;
import static io.github.deadline.test.TrialRequests.PAST_SHORT;
import static io.github.deadline.test.TrialRequests.SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Wait;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** The tests that an integration's writes must pass. A JUnit test class implements it, and so inherits them. */
public interface WriteBehaviours extends IntegrationUnderTest {

    /** Writes {@code id} through the application's client. */
    void write(String id) throws Exception;

    /** Whether the server has taken the write of {@code id}. It may be asked several times, on any thread. */
    boolean isWritten(String id) throws Exception;

    /** What a request does after its write, once it is late. Override it to run SQL, which asks the same question. */
    default void lateWork() throws Exception {
        try (Wait wait = TrialRequests.handle(this).current().begin(Wait.Kind.READ)) {
            wait.succeeded();
        }
    }

    @Test
    default void aWriteThatIsAcknowledgedLateIsAwaitedAndItsRequestFinishes() throws Exception {
        assertWrites(this::write);
        assertWrites(id -> {
            try (AutoCloseable stall = TrialRequests.stall(this, PAST_SHORT);
                    InboundScope request = TrialRequests.open(this, SHORT)) {
                write(id);
                TrialRequests.awaitDeadline();
                lateWork();
                Deadlines.check();

                assertThat(request.hasChangedNothing()).isFalse();
            }
        });
    }

    @Test
    default void aWriteAfterAnExpiryGoesThrough() {
        assertWrites(id -> {
            try (InboundScope request = TrialRequests.open(this, SHORT)) {
                TrialRequests.awaitDeadline();
                TrialRequests.assertRefused(this::lateWork);
                write(id);

                assertThat(request.hasChangedNothing()).isFalse();
            }
        });
    }

    @Test
    default void aStalledWriteWithNoDeadlineIsAwaited() {
        assertWrites(id -> {
            try (AutoCloseable stall = TrialRequests.stall(this, PAST_SHORT)) {
                write(id);
            }
        });
    }

    private void assertWrites(ThrowingConsumer<String> writer) {
        String id = UUID.randomUUID().toString();
        assertThatNoException().isThrownBy(() -> writer.accept(id));
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(ENDLESS)
                .until(() -> isWritten(id));
    }
}
