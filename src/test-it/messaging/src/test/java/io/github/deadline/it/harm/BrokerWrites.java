package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What holds for each of the brokers. */
abstract class BrokerWrites extends ShopWrites {

    BrokerWrites(Technology technology) {
        super(technology);
    }

    /** Sends {@code sent} in a transaction, which commits unless {@code rest} throws. */
    abstract void inTransaction(String sent, Runnable rest);

    @Test
    void aConsumerDoesNotInheritTheSendersDeadline() {
        try (InboundScope request = shop.request(AMPLE)) {
            write(id);
        }

        assertThat(Inbox.hadDeadline(id)).isFalse();
    }

    @Test
    void aTransactionalSendCountsAtItsCommitEvenIfThatIsLate() throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            inTransaction(id, () -> {});

            assertThat(request.hasChangedNothing()).isFalse();
            lateWork();
        }
        Inbox.awaitArrival(id);
    }

    @Test
    void aRequestThatIsStoppedBeforeItsCommitHasSentNothing() throws InterruptedException {
        try (InboundScope request = shop.lateRequest()) {
            assertThatThrownBy(() -> inTransaction(id, this::lateWork)).matches(Deadlines::isExceeded);

            assertThat(request.hasChangedNothing()).isTrue();
        }
        inTransaction("after " + id, () -> {});
        Inbox.awaitArrival("after " + id);
        assertThat(Inbox.has(id)).isFalse();
    }

    @Test
    void aSpentScopeOfTheApplicationsOwnRefusesASend() {
        try (InboundScope request = shop.request(AMPLE);
                DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
            assertThatThrownBy(() -> write(id)).matches(Deadlines::isExceeded);

            assertThat(request.hasChangedNothing()).isTrue();
        }
        write("after " + id);
        Inbox.awaitArrival("after " + id);
        assertThat(Inbox.has(id)).isFalse();
    }
}
