package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.Deadline;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.integration.resilience4j.AnnotatedApp.Service;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

/** The limiter allows 60 s, so only a deadline can end these calls. */
@SpringBootTest(classes = AnnotatedApp.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
class TimeLimiterTests {

    private final FakeClock clock = new FakeClock();

    @Autowired
    private Service service;

    @Autowired
    private TimeLimiterRegistry registry;

    @Test
    void aFutureTimesOutAtTheDeadlineAndOthersMayStillUseIt() {
        AtomicInteger timeouts = new AtomicInteger();
        registry.timeLimiter("patient").getEventPublisher().onTimeout(event -> timeouts.incrementAndGet());
        CompletableFuture<String> shared = new CompletableFuture<>();
        CompletableFuture<String> result = under(budget(200), () -> service.limitedFuture(() -> shared));

        clock.advanceMillis(199);
        assertThat(result).isNotDone();
        clock.advanceMillis(1);

        assertCutByTheDeadline(failureOf(result));
        assertThat(timeouts).hasValue(1);
        assertThat(shared).isNotDone();
    }

    @Test
    void workIsNotStartedAfterTheDeadline() {
        AtomicBoolean started = new AtomicBoolean();
        Supplier<CompletableFuture<Boolean>> work = () -> CompletableFuture.completedFuture(started.getAndSet(true));

        assertCutByTheDeadline(failureOf(under(budget(0), () -> service.limitedFuture(work))));
        assertThat(started).isFalse();
    }

    @Test
    void theTimeoutTightensADeadlineButOpensNone() {
        Supplier<CompletableFuture<Optional<Duration>>> left =
                () -> CompletableFuture.completedFuture(Deadlines.current().map(Deadline::remaining));

        assertThat(under(budget(90_000), () -> service.limitedFuture(left)).join())
                .contains(ofSeconds(60));
        assertThat(service.limitedFuture(left).join()).isEmpty();
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void workStoppedByTheLimitersOwnTimeoutFailsAsThatTimeout() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = under(budget(90_000), () -> service.limitedFuture(() -> work));

        clock.advanceMillis(59_995);
        work.completeExceptionally(Expiries.expired(Phase.HTTP, ofSeconds(60), "", null));

        assertThat(failureOf(result)).isInstanceOf(TimeoutException.class).hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({"100, false", "60000, true"})
    void theTimeoutBindsBackgroundWorkOnlyIfItsRequestOutlastedIt(long answeredAfter, boolean binds) {
        Budget request = budget(90_000);
        Budget inside = under(
                        request,
                        () -> service.limitedFuture(() -> CompletableFuture.completedFuture(ThreadScope.current())))
                .join();
        clock.advanceMillis(answeredAfter);
        request.request().finish();

        assertThat(inside.isEnforced()).isEqualTo(binds);
    }

    @Test
    void aPendingWriteIsAwaitedPastTheDeadline() {
        Budget budget = budget(200);
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = under(budget, () -> service.limitedFuture(() -> work));

        budget.request().writes().started();
        clock.advanceMillis(1_000);
        budget.request().writes().ended(Writes.Outcome.APPLIED);
        clock.advanceMillis(5_000);
        work.complete("saved");

        assertThat(result).succeedsWithin(ofSeconds(10)).isEqualTo("saved");
    }

    @Test
    void aBlockingWaitEndsAtTheDeadlineWithoutInterruptingTheWork() {
        TimeLimiter limiter = registry.timeLimiter("patient");
        FutureTask<String> work = new FutureTask<>(() -> "never run");
        Budget budget = TestBudgets.get(TestBudgets.runtime(Clock.system()), 150);

        assertCutByTheDeadline(under(budget, () -> catchThrowable(() -> limiter.executeFutureSupplier(() -> work))));
        assertThat(work.isCancelled()).isFalse();
    }

    @Test
    void aMonoIsCancelledAtItsSubscribersDeadline() {
        AtomicBoolean cancelled = new AtomicBoolean();
        CompletableFuture<Object> result = service.limitedMono(Mono.never().doOnCancel(() -> cancelled.set(true)))
                .contextWrite(context -> ReactiveBudgets.with(context, budget(200)))
                .toFuture();

        clock.advanceMillis(200);

        assertCutByTheDeadline(failureOf(result));
        assertThat(cancelled).isTrue();
    }

    @Test
    void workThatFailsAsTheLimitersOwnTimeoutCancelsItLogsNoError() {
        Mono<Object> work = Mono.create(sink -> sink.onCancel(() -> {
            clock.advanceMillis(60_000);
            Operators.onErrorDropped(new CancellationException(), Context.of(sink.contextView()));
        }));

        StepVerifier.withVirtualTime(() -> service.limitedMono(work)
                        .contextWrite(context -> ReactiveBudgets.with(context, budget(90_000))))
                .thenAwait(ofSeconds(60))
                .expectError(TimeoutException.class)
                .verifyThenAssertThat(ofSeconds(10))
                .hasNotDroppedErrors();
    }

    @Test
    void theSecondOfTwoExpiriesLogsNoError() {
        Sinks.One<Object> first = Sinks.one();
        DeadlineExceededException expiry = Expiries.expired(Phase.HTTP, ofSeconds(1), "", null);
        Mono<Object> second = Mono.create(
                sink -> sink.onCancel(() -> Operators.onErrorDropped(expiry, Context.of(sink.contextView()))));

        StepVerifier.create(service.limitedMono(Mono.zip(first.asMono(), second))
                        .contextWrite(context -> ReactiveBudgets.with(context, budget(90_000))))
                .then(() -> first.tryEmitError(expiry))
                .expectError(DeadlineExceededException.class)
                .verifyThenAssertThat(ofSeconds(10))
                .hasNotDroppedErrors();
    }

    @Test
    void aMonoOnAnotherThreadSeesTheTightenedDeadline() {
        Mono<Long> left = Mono.deferContextual(
                context -> Mono.just(ReactiveBudgets.find(context).remainingAt(clock.nanoTime())));

        Long nanos = service.limitedMono(left)
                .subscribeOn(Schedulers.parallel())
                .contextWrite(context -> ReactiveBudgets.with(context, budget(90_000)))
                .block();

        assertThat(nanos).isEqualTo(ofSeconds(60).toNanos());
    }

    @Test
    void aStreamEndsAtTheDeadlineUnlessItsRequestIsOver() {
        Budget running = budget(200);
        Budget over = budget(200);
        Flux<Integer> stream = service.limitedFlux(Flux.just(1).concatWith(Flux.never()));

        StepVerifier.create(stream.contextWrite(context -> ReactiveBudgets.with(context, over)))
                .expectNext(1)
                .then(over.request()::finish)
                .then(() -> clock.advanceMillis(100))
                .then(() -> StepVerifier.create(stream.contextWrite(context -> ReactiveBudgets.with(context, running)))
                        .expectNext(1)
                        .then(() -> clock.advanceMillis(100))
                        .verifyErrorSatisfies(TimeLimiterTests::assertCutByTheDeadline))
                .expectNoEvent(ofMillis(50))
                .thenCancel()
                .verify();
    }

    @Test
    void theRegistryHandsOutOneInstanceForAName() {
        assertThat(registry.find("patient")).containsSame(registry.timeLimiter("patient"));
    }

    private Budget budget(long millis) {
        return TestBudgets.get(TestBudgets.runtime(clock), millis);
    }

    private static Throwable failureOf(CompletableFuture<?> result) {
        return catchThrowable(() -> result.get(10, SECONDS)).getCause();
    }

    private static void assertCutByTheDeadline(Throwable failure) {
        assertThat(failure)
                .isInstanceOf(TimeoutException.class)
                .cause()
                .isInstanceOfSatisfying(
                        DeadlineExceededException.class,
                        expiry -> assertThat(expiry.phase()).isEqualTo(Phase.TIME_LIMITER));
    }
}
