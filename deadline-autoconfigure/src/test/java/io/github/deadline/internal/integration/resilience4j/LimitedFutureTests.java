package io.github.deadline.internal.integration.resilience4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.time.Clock;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LimitedFutureTests {

    @Test
    void aCallbackThatBlocksWhenItsFutureIsCancelledStallsNoAlarm() {
        TimeLimiter limiter = new BoundedTimeLimiter(TimeLimiter.of(Duration.ofSeconds(2)));
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        var unused = work.whenComplete((value, failure) -> {
            entered.complete(null);
            release.join();
        });
        try {
            try (var scope = Deadlines.within(Duration.ofMillis(500))) {
                assertThatThrownBy(() -> limiter.executeFutureSupplier(() -> work))
                        .matches(Deadlines::isExceeded);
            }
            assertThat(entered).succeedsWithin(Duration.ofSeconds(10));

            CompletableFuture<Void> alarm = new CompletableFuture<>();
            Clock.system().arm(System.nanoTime(), () -> alarm.complete(null));

            assertThat(alarm).succeedsWithin(Duration.ofSeconds(5));
            assertThat(work).isCancelled();
        } finally {
            release.complete(null);
        }
    }
}
