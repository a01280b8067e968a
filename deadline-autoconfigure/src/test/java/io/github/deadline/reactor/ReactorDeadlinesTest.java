package io.github.deadline.reactor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadline;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

class ReactorDeadlinesTest {

    private final FakeClock clock = new FakeClock();
    private final Mono<Duration> remaining = ReactorDeadlines.current().map(Deadline::remaining);

    @AutoClose
    private final AutoCloseable installation = TestBudgets.runtime(clock).install();

    @Test
    void withNoDeadlineThereIsNoValue() {
        assertThat(remaining.blockOptional()).isEmpty();
    }

    @Test
    void scopesCoverWhatIsUpstreamAcrossThreads() {
        assertThat(within100ms(remaining.subscribeOn(Schedulers.parallel()))).hasMillis(100);
        assertThat(within100ms(remaining.transform(ReactorDeadlines.within(ofSeconds(9)))))
                .hasMillis(100);
        assertThat(within100ms(remaining.transform(ReactorDeadlines.withinShare(0.3))))
                .hasMillis(30);
        assertThat(within100ms(remaining.transform(ReactorDeadlines.protect(ofSeconds(9)))))
                .hasSeconds(9);
        assertThat(within100ms(remaining.transform(ReactorDeadlines.detached())))
                .isNull();
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aBlockingCallerLendsItsDeadline() {
        try (var scope = Deadlines.within(ofMillis(70))) {
            assertThat(remaining.block()).hasMillis(70);
        }
    }

    @Test
    void blockingWorkSeesTheSubscribersDeadline() {
        Mono<Duration> blocking = ReactorDeadlines.fromCallable(
                () -> Deadlines.current().orElseThrow().remaining());

        assertThat(within100ms(blocking.subscribeOn(Schedulers.boundedElastic())))
                .hasMillis(100);
    }

    @Test
    void oneLimitCoversAllElementsAndCancelsTheSource() {
        TestPublisher<Integer> source = TestPublisher.create();

        StepVerifier.create(source.flux().transform(ReactorDeadlines.within(ofMillis(100))))
                .then(() -> clock.advanceMillis(60))
                .then(() -> source.next(1))
                .expectNext(1)
                .then(() -> clock.advanceMillis(40))
                .expectError(DeadlineExceededException.class)
                .verify(ofSeconds(10));

        source.assertWasCancelled();
    }

    @Test
    void onlyAFailureThatFollowsACutIsKeptOutOfTheErrorLog() {
        StepVerifier.create(failsWhenCancelled().transform(ReactorDeadlines.within(ofMillis(100))))
                .then(() -> clock.advanceMillis(100))
                .expectError(DeadlineExceededException.class)
                .verifyThenAssertThat(ofSeconds(10))
                .hasNotDroppedErrors();
        StepVerifier.create(failsWhenCancelled().transform(ReactorDeadlines.within(ofMillis(100))))
                .thenCancel()
                .verifyThenAssertThat(ofSeconds(10))
                .hasDroppedErrorWithMessage("closed");
    }

    private static Flux<Object> failsWhenCancelled() {
        return Flux.create(sink -> sink.onCancel(
                () -> Operators.onErrorDropped(new IOException("closed"), Context.of(sink.contextView()))));
    }

    @Test
    void aCancelledSubscriptionLeavesNoAlarm() {
        Flux.never()
                .transform(ReactorDeadlines.within(ofMillis(100)))
                .subscribe()
                .dispose();

        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aChainThatDeclaredAnEffectIsLeftToFinish() {
        TestPublisher<String> write = TestPublisher.create();
        Mono<String> chain =
                ReactorDeadlines.declareEffect().then(write.mono()).delayUntil(value -> ReactorDeadlines.check());

        StepVerifier.create(chain.transform(ReactorDeadlines.within(ofMillis(100))))
                .then(() -> clock.advanceMillis(60_000))
                .then(() -> write.emit("done"))
                .expectNext("done")
                .verifyComplete();
    }

    private static Duration within100ms(Mono<Duration> source) {
        return source.transform(ReactorDeadlines.within(ofMillis(100))).block();
    }
}
