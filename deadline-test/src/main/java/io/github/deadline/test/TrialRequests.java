package io.github.deadline.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The requests and stalls from which the shared behaviours are made. */
final class TrialRequests {

    static final Duration SHORT = Duration.ofMillis(300);
    static final Duration AMPLE = Duration.ofSeconds(60);

    /** How long a stall lasts that a call must wait out. */
    static final Duration PAST_SHORT = SHORT.multipliedBy(2);

    /** How long a stall lasts that a call must not wait out, and the time within which that call must end. */
    static final Duration ENDLESS = Duration.ofSeconds(20);

    static final Duration ON_TIME = Duration.ofSeconds(8);

    private TrialRequests() {}

    static Integration handle(IntegrationUnderTest subject) {
        return subject.application().getBean(Integrations.class).named(subject.integrationName());
    }

    /** A safe request, so that no guess at an unseen write can make a behaviour pass by luck. */
    static InboundScope open(IntegrationUnderTest subject, Duration budget) {
        Map<String, String> headers = Map.of(DeadlineHeaders.REMAINING, Long.toString(budget.toMillis()));
        for (int tries = 1; ; tries++) {
            try {
                return handle(subject).receive("behaviours", true, headers::get);
            } catch (DeadlineExceededException spent) {
                // A pause of the machine can use a short budget up before the request has begun.
                if (tries == 5) {
                    throw spent;
                }
            }
        }
    }

    /** Stalls the server for {@code length}, or until the result is closed. */
    static AutoCloseable stall(IntegrationUnderTest subject, Duration length) throws Exception {
        AutoCloseable stall = subject.stall();
        CountDownLatch closed = new CountDownLatch(1);
        FutureTask<Boolean> release = new FutureTask<>(() -> {
            try (stall) {
                return closed.await(length.toMillis(), TimeUnit.MILLISECONDS);
            }
        });
        new Thread(release, "stall").start();
        return () -> {
            closed.countDown();
            release.get();
        };
    }

    /**
     * A read that a client begins on a thread of its own is let through while the handler still runs, since that could
     * go on to write. So the read is repeated until the handler has been quick enough to wait for it.
     */
    static void assertRefused(ThrowingCallable lateRead) {
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 20; i++) {
                        lateRead.call();
                    }
                })
                .matches(Deadlines::isExceeded, "is an expiry");
    }

    static void awaitDeadline() throws InterruptedException {
        while (!Deadlines.current().orElseThrow().isExpired()) {
            Thread.sleep(10);
        }
    }
}
