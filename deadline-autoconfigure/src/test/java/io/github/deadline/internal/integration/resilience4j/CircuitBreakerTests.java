package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Reply;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CircuitBreakerTests {

    private static final Reply HUNG = Reply.after(3_600_000);

    private final FakeCalls calls = new FakeCalls("brisk.timeout=40ms");
    private final CircuitBreakerConfig config = CircuitBreakerConfig.custom()
            .slidingWindowSize(4)
            .permittedNumberOfCallsInHalfOpenState(2)
            .currentTimestampFunction(clock -> calls.clock.nanoTime(), TimeUnit.NANOSECONDS)
            .build();
    private final CircuitBreaker breaker =
            new FairCircuitBreaker(CircuitBreaker.of("stock", config), () -> calls.runtime);

    @Test
    void callsThatWereNotSentOrHadTooLittleTimeAreIgnored() {
        AtomicInteger ignored = new AtomicInteger();
        breaker.getEventPublisher().onIgnoredError(event -> ignored.incrementAndGet());
        send(1, 1_000, Reply.after(300));

        send(10, 0, Reply.after(300));
        send(10, 250, Reply.after(300));

        assertThat(ignored).hasValue(20);
        assertThat(breaker.getMetrics().getNumberOfBufferedCalls()).isOne();
    }

    @Test
    void aHungDependencyOpensItDespiteASlowFirstCall() {
        send(1, 5_000, Reply.after(2_000));
        send(2, 1_000, Reply.after(20));

        send(2, 80, HUNG);

        assertThat(send(1, 1_000, Reply.of(200))).isInstanceOf(CallNotPermittedException.class);
        assertThat(calls.rejections).containsExactly("stock");
    }

    @Test
    void aDependencyThatNeverAnsweredOpensIt() {
        send(4, 200, HUNG);

        assertThat(breaker.getState()).isEqualTo(State.OPEN);
    }

    @Test
    void theDependencysOwnTimeoutCountsHoweverShort() {
        for (int call = 0; call < 4; call++) {
            catchThrowable(() -> breaker.executeSupplier(() -> calls.send("GET brisk", HUNG)));
        }

        assertThat(breaker.getState()).isEqualTo(State.OPEN);
    }

    @Test
    void aCalleesExpiryCountsUnlessACallersDeadlineWasSent() {
        send(4, 50, Reply.shed());
        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isZero();

        Supplier<Integer> stock = breaker.decorateSupplier(() -> calls.send("GET stock", Reply.shed()));
        Supplier<Integer> brisk = breaker.decorateSupplier(() -> calls.send("GET brisk", Reply.shed()));
        catchThrowable(stock::get);
        catchThrowable(() -> under(TestBudgets.get(TestBudgets.observing(calls.clock), 50), stock));
        catchThrowable(() -> under(calls.request(1_000), brisk));

        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isEqualTo(3);
    }

    @Test
    void otherFailuresCountHoweverQuick() {
        send(4, 20, Reply.of(500));

        assertThat(breaker.getState()).isEqualTo(State.OPEN);
    }

    @Test
    void halfOpenPermitsAreGivenBack() {
        breaker.transitionToOpenState();
        breaker.transitionToHalfOpenState();

        send(10, 20, HUNG);
        send(2, 1_000, Reply.after(300));

        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
    }

    /** Returns the last failure. */
    private Throwable send(int requests, long budgetMillis, Reply reply) {
        Throwable failure = null;
        for (int request = 0; request < requests; request++) {
            failure = catchThrowable(() ->
                    under(calls.request(budgetMillis), breaker.decorateSupplier(() -> calls.send("GET stock", reply))));
        }
        return failure;
    }
}
