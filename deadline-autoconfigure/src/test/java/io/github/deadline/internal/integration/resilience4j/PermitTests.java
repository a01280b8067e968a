package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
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
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.integration.resilience4j.AnnotatedApp.Service;
import io.github.deadline.internal.policy.retry.QueuePace;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import reactor.core.publisher.Mono;

/** Left to themselves, these bulkheads and rate limiters would wait for an hour. */
@SpringBootTest(classes = AnnotatedApp.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
class PermitTests {

    private final FakeCalls calls = new FakeCalls();

    @Autowired
    private Service service;

    @Autowired
    private BulkheadRegistry bulkheads;

    @Autowired
    private RateLimiterRegistry limiters;

    @Test
    void aBulkheadIsWaitedForUntilTheDeadlineAndLeavesNoInterruptOrLostPermit() {
        Bulkhead bulkhead = bulkheads.bulkhead("single");
        bulkhead.acquirePermission();

        under(onRealClock(100), () -> {
            assertRejected(catchThrowable(service::isolated), BulkheadFullException.class, Phase.BULKHEAD, false);
            return null;
        });
        assertRejected(
                failureOf(service.isolatedMono(), onRealClock(100)),
                BulkheadFullException.class,
                Phase.BULKHEAD,
                false);

        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        bulkhead.onComplete();
        assertThat(under(onRealClock(60_000), service::isolated)).isEqualTo("in");
        assertThat(bulkhead.getMetrics().getAvailableConcurrentCalls()).isOne();
    }

    @Test
    void aRateLimiterCanStillBeCastForTheTimeUntilItsNextPermit() {
        RateLimiter limiter = limiters.rateLimiter(
                "cast",
                RateLimiterConfig.custom()
                        .limitForPeriod(1)
                        .limitRefreshPeriod(ofSeconds(3600))
                        .build());
        limiter.acquirePermission();

        assertThat(((AtomicRateLimiter) limiter).getDetailedMetrics().getNanosToWait())
                .isPositive();
    }

    @Test
    void aPermitThatComesFreeInTimeIsTaken() {
        Bulkhead bulkhead = bulkheads.bulkhead("other");
        bulkhead.acquirePermission();
        CompletableFuture<Boolean> waiter =
                CompletableFuture.supplyAsync(() -> under(calls.request(100), bulkhead::tryAcquirePermission));
        Awaitility.await().until(() -> calls.clock.pendingAlarms() == 1);

        bulkhead.onComplete();

        assertThat(waiter).succeedsWithin(ofSeconds(10)).isEqualTo(true);
        assertThat(calls.clock.pendingAlarms()).isZero();
    }

    @Test
    void aQueueThatMovesTooSlowlyRefusesAtOnce() {
        QueuePace queue = new QueuePace();
        Supplier<Step> patient = () -> calls.request(60_000).begin(StepRules.of(Phase.BULKHEAD));
        for (int place = 0; place < 105; place++) {
            assertThat(queue.tryJoin(patient.get())).isTrue();
        }
        for (int served = 0; served < 100; served++) {
            calls.clock.advanceMillis(100);
            queue.leave(patient.get(), true);
        }
        Budget written = calls.request(10);
        written.request().writes().declare();

        assertThat(queue.tryJoin(calls.request(400).begin(StepRules.of(Phase.BULKHEAD))))
                .isFalse();
        assertThat(queue.tryJoin(calls.request(600).begin(StepRules.of(Phase.BULKHEAD))))
                .isTrue();
        assertThat(queue.tryJoin(written.begin(StepRules.of(Phase.BULKHEAD)))).isTrue();
    }

    @Test
    void aPooledTaskHasItsCallersDeadlineAndIsDroppedIfThatPassesInTheQueue() {
        CompletableFuture<String> busy = new CompletableFuture<>();
        AtomicBoolean ran = new AtomicBoolean();
        service.pooled(busy::join);
        CompletableFuture<Boolean> late = under(calls.request(100), () -> service.pooled(() -> ran.getAndSet(true)));
        CompletableFuture<Long> timely = under(
                calls.request(500),
                () -> service.pooled(() -> Deadlines.current()
                        .map(Deadline::remaining)
                        .orElseThrow()
                        .toMillis()));

        calls.clock.advanceMillis(100);
        assertRejected(
                catchThrowable(() -> late.get(10, SECONDS)).getCause(),
                BulkheadFullException.class,
                Phase.BULKHEAD,
                false);
        busy.complete("done");

        assertThat(timely).succeedsWithin(ofSeconds(10)).isEqualTo(400L);
        assertThat(ran).isFalse();
        assertThat(service.pooled(Deadlines::current).join()).isEmpty();
    }

    @Test
    void aRateLimiterRefusesAHopelessWaitAtOnceAndReservesNothing() {
        RateLimiter limiter = limiters.rateLimiter("hourly");
        assertThat(under(calls.request(500), service::rationed)).isEqualTo("in");

        under(calls.request(500), () -> {
            assertRejected(catchThrowable(service::rationed), RequestNotPermitted.class, Phase.RATE_LIMITER, true);
            return null;
        });
        assertRejected(
                failureOf(service.rationedMono(), calls.request(500)),
                RequestNotPermitted.class,
                Phase.RATE_LIMITER,
                true);

        assertThat(limiter.getMetrics().getAvailablePermissions()).isZero();
    }

    @Test
    void aRateLimiterStillWaitsForAPermitThatFits() {
        RateLimiter limiter = limiters.rateLimiter("brisk");

        for (int call = 0; call < 3; call++) {
            boolean permitted = under(onRealClock(60_000), limiter::acquirePermission);
            assertThat(permitted).isTrue();
        }
    }

    private static Budget onRealClock(long millis) {
        return TestBudgets.get(TestBudgets.runtime(Clock.system()), millis);
    }

    private static Throwable failureOf(Mono<?> call, Budget budget) {
        return catchThrowable(() -> call.contextWrite(context -> ReactiveBudgets.with(context, budget))
                .block(ofSeconds(10)));
    }

    private static void assertRejected(Throwable failure, Class<?> type, Phase phase, boolean early) {
        assertThat(failure).isInstanceOf(type);
        DeadlineExceededException expiry = Expiries.findLocal(failure);
        assertThat(expiry.phase()).isEqualTo(phase);
        assertThat(expiry.isRefusal()).isEqualTo(early);
    }
}
