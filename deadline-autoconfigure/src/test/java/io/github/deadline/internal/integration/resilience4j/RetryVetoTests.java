package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Modes;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Failed;
import io.github.deadline.testing.FakeCalls.Reply;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class RetryVetoTests {

    private static final String KEY = "Idempotency-Key";

    private final FakeCalls calls = new FakeCalls("keyed.idempotency-keys=true", "slow.min-budget=300ms");
    private final Retry retry = retry(3, 0);
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void aRetryThatFitsIsMadeAndMarked() {
        Budget budget = calls.request(1_000);

        assertThat(failure(budget, retry, () -> calls.send("GET stock", 500))).isInstanceOf(Failed.class);

        assertThat(calls.header("Deadline-Attempt")).containsExactly(null, "2", "3");
        assertThat(calls.retries).containsExactly(false, true, true);
        assertThat(calls.vetoes).isEmpty();
        assertThat(budget.request().isRetryFutile()).isTrue();
    }

    @Test
    void nothingIsVetoedWithNoDeadlineOrInObserveMode() {
        failure(null, retry, () -> calls.send("POST stock", 500));
        failure(TestBudgets.get(TestBudgets.observing(calls.clock), 0), retry, () -> calls.send("POST stock", 500));

        assertThat(calls.header("Deadline-Attempt")).hasSize(6).containsOnlyNulls();
    }

    @Test
    void aDependencyThatIsOnlyObservedIsNotVetoed() {
        Modes modes = Modes.everywhere(true);
        BudgetRuntime runtime = new BudgetRuntime(calls.clock, calls, modes, 0, 0);
        modes.setDependency("stock", false);

        failure(TestBudgets.get(runtime, 1_000), retry, () -> calls.send("POST stock", 500));

        assertThat(calls.sent).hasSize(3);
    }

    @Test
    void aWriteKeepsItsKeyWithNoDeadlineAndInObserveModeAndNothingIsVetoed() throws Exception {
        Budget observed = TestBudgets.get(TestBudgets.observing(calls.clock), 0);
        Supplier<Integer> writes = () -> calls.send("POST stock", 200) + calls.send("POST keyed", 500);

        try (AutoCloseable application = calls.install()) {
            for (Budget budget : Arrays.asList(null, observed)) {
                calls.sent.clear();
                catchThrowable(() -> under(budget, () -> retry(9, 0).executeSupplier(writes)));

                assertThat(calls.header(KEY).stream().filter(Objects::nonNull))
                        .hasSize(9)
                        .containsOnly(calls.header(KEY).get(1));
            }
        }
        assertThat(calls.vetoes).isEmpty();
    }

    @Test
    void anErrorLeavesNoBudgetOnAThreadThatHadNone() throws Exception {
        try (AutoCloseable application = calls.install()) {
            Runnable fatal = () -> {
                throw new LinkageError("expected by the test");
            };
            catchThrowable(() -> retry.executeRunnable(fatal));
            catchThrowable(Retry.decorateRunnable(retry, fatal)::run);
        }

        assertThat(ThreadScope.current()).isNull();
    }

    @Test
    void aRetryThatCannotKeepASuppliedKeyDoesNotRepeatTheWrite() {
        Mono<Integer> byHand =
                Mono.fromSupplier(() -> calls.send("POST keyed", 500)).transformDeferred(RetryOperator.of(retry));

        catchThrowable(() -> under(calls.request(1_000), byHand::block));

        assertThat(calls.vetoes).containsExactly("keyed unkeyed-write");
    }

    @Test
    void theLargestBatchKeepsItsKeysAndALargerOneIsNotRepeated() {
        failure(calls.request(1_000), retry(2, 0), () -> batch(1_000));
        assertThat(calls.header(KEY).subList(1_000, 2_000))
                .isEqualTo(calls.header(KEY).subList(0, 1_000));

        calls.sent.clear();
        failure(calls.request(1_000), retry(2, 0), () -> batch(1_001));
        assertThat(calls.header(KEY)).hasSize(1_001).doesNotContainNull().doesNotHaveDuplicates();
    }

    @Test
    void aKeyThatIsInFlightIsKept() {
        // As when a proxy has sent the first attempt twice.
        failure(calls.request(1_000), retry, () -> calls.send("POST keyed", Reply.inFlight()));

        assertThat(calls.header(KEY)).hasSize(3).containsOnly(calls.header(KEY).get(0));
    }

    @Test
    void aBackOffThatDoesNotFitIsNeitherAnnouncedNorSlept() {
        Retry patient = retry(3, 3_600_000);
        List<String> events = new ArrayList<>();
        patient.getEventPublisher()
                .onEvent(event -> events.add(event.getEventType().name()));

        assertThat(failure(calls.request(1_000), patient, () -> calls.send("GET stock", 503)))
                .hasMessage("status 503");

        assertThat(calls.vetoes).containsExactly("stock no-time");
        assertThat(events).containsExactly("ERROR");
        assertThat(patient.getMetrics().getNumberOfFailedCallsWithoutRetryAttempt())
                .isOne();
        assertThat(patient.getMetrics().getNumberOfTotalCalls()).isOne();
    }

    @Test
    void aTryIsUsefulOnlyWithTheDependencysUsualTimeAndItsMinimum() {
        for (int call = 0; call < 5; call++) {
            calls.send("GET stock", Reply.after(300));
        }

        failure(calls.request(700), retry, () -> calls.send("GET stock", new Reply(500, 250, Map.of())));
        failure(calls.request(500), retry, () -> calls.send("GET slow", new Reply(500, 250, Map.of())));

        assertThat(calls.vetoes).containsExactly("stock no-time", "slow no-time");
        assertThat(retry.getMetrics().getNumberOfFailedCallsWithRetryAttempt()).isOne();
        assertThat(retry.getMetrics().getNumberOfTotalCalls()).isEqualTo(3);
    }

    @Test
    void aRequestThatIsItselfARetryMakesNoneAndSaysSo() {
        failure(calls.request(1_000, 2), retry, () -> calls.send("GET stock", 500));

        assertThat(calls.header("Deadline-Attempt")).containsExactly("2");
        assertThat(calls.vetoes).containsExactly("stock retried-above");
    }

    @Test
    void aCalleeThatGaveUpIsNotRetriedAndThatIsPassedOn() {
        Budget budget = calls.request(1_000);

        failure(budget, retry, () -> calls.send("GET stock", new Reply(500, 0, Map.of("Deadline-Retry", " No "))));

        assertThat(calls.vetoes).containsExactly("stock retried-below");
        assertThat(budget.request().isRetryFutile()).isTrue();
    }

    @Test
    void ofNestedRetriesOnlyTheInnermostRetries() {
        failure(calls.request(1_000), retry, () -> retry.executeSupplier(() -> calls.send("GET stock", 500)));

        assertThat(calls.sent).hasSize(3);
    }

    @Test
    void aRequestHasAnAllowance() {
        failure(calls.request(1_000), retry(50, 0), () -> calls.send("GET stock", 500));

        assertThat(calls.sent).hasSize(6);
        assertThat(calls.vetoes).containsExactly("stock request-allowance");
    }

    @Test
    void theVetoEndsWithItsRequest() {
        Budget budget = calls.request(1_000);

        failure(budget, retry(50, 0), () -> {
            budget.request().finish();
            return calls.send("GET stock", 500);
        });

        assertThat(calls.sent).hasSize(50);
    }

    @Test
    void anAttemptWithNoHttpCallObeysOnlyTheTimeRule() {
        Budget budget = calls.request(1_000, 2);
        catchThrowable(() -> under(budget, () -> calls.send("GET stock", 500)));

        failure(budget, retry(50, 0), () -> {
            calls.clock.advanceMillis(50);
            throw new IllegalStateException("optimistic lock");
        });

        assertThat(attempts).hasValue(20);
        assertThat(calls.vetoes).containsExactly("none no-time");
    }

    @Test
    void aWriteIsRetriedOnlyWithAKeyOrWhenItChangedNothing() {
        failure(calls.request(1_000), retry, () -> calls.send("POST stock", 500));
        failure(calls.request(1_000), retry, () -> calls.send("POST stock", 200) + calls.send("GET stock", 500));
        assertThat(calls.vetoes).containsExactly("stock unkeyed-write", "stock unkeyed-write");

        attempts.set(0);
        failure(calls.request(1_000), retry, () -> calls.send("POST stock", 409));
        failure(
                calls.request(1_000),
                retry,
                () -> calls.send(calls.call("POST stock", Map.of(KEY, "k")), headers -> Reply.of(500)));
        assertThat(attempts).hasValue(6);
    }

    @Test
    void afterALastingEffectOnlyAnUnkeyedWriteIsVetoed() {
        Budget spent = calls.request(0, 2);
        spent.request().writes().declare();

        failure(spent, retry, () -> calls.send("GET stock", 500));
        assertThat(calls.sent).hasSize(3);
        failure(spent, retry, () -> calls.send("POST stock", 500));
        assertThat(calls.sent).hasSize(4);
    }

    @Test
    void eachWriteKeepsItsOwnKeyAcrossAttemptsAndLayers() {
        failure(calls.request(1_000), retry(2, 0), () -> {
            retry.executeSupplier(() -> calls.send("POST keyed/orders", 201));
            return retry(2, 0).executeSupplier(() -> calls.send("POST keyed/orders", 500));
        });

        List<String> keys = calls.header(KEY);
        String first = keys.get(0);
        String second = keys.get(1);
        assertThat(first).isNotNull().isNotEqualTo(second);
        assertThat(keys).containsExactly(first, second, second, first, second, second);
    }

    @Test
    void aRejectedWriteKeepsItsKey() {
        int[] statuses = {422, 500, 409, 500};
        failure(calls.request(1_000), retry(4, 0), () -> calls.send("POST keyed", statuses[attempts.get() - 1]));

        List<String> keys = calls.header(KEY);
        assertThat(keys).hasSize(4).doesNotContainNull().containsOnly(keys.get(0));
    }

    @Test
    void aVetoedResultIsReturnedOrFailsAsConfigured() {
        RetryConfig.Builder<String> config = RetryConfig.<String>custom()
                .waitDuration(Duration.ofHours(1))
                .retryOnResult("busy"::equals)
                .consumeResultBeforeRetryAttempt((attempt, result) -> attempts.incrementAndGet());
        Retry lenient = new BoundedRetry(Retry.of("lenient", config.build()), calls.scopes());
        Retry strict = new BoundedRetry(
                Retry.of("strict", config.failAfterMaxAttempts(true).build()), calls.scopes());

        assertThat(under(calls.request(100), () -> lenient.executeSupplier(() -> "busy")))
                .isEqualTo("busy");
        assertThatThrownBy(() -> under(calls.request(100), () -> strict.executeSupplier(() -> "busy")))
                .isInstanceOf(MaxRetriesExceededException.class);
        assertThat(attempts).hasValue(0);
        assertThat(lenient.getMetrics().getNumberOfSuccessfulCallsWithoutRetryAttempt())
                .isZero();
    }

    @Test
    void theThreadGetsItsBudgetBack() {
        Budget budget = calls.request(1_000);

        under(budget, () -> {
            assertThat(retry.executeSupplier(Deadlines::current)).isPresent();
            assertThat(ThreadScope.current()).isSameAs(budget);
            catchThrowable(() -> retry.executeSupplier(() -> calls.send("GET stock", 500)));
            return assertThat(ThreadScope.current()).isSameAs(budget);
        });
    }

    @Test
    void aLoopIsToldFromFanOut() {
        under(calls.request(1_000), () -> {
            for (String target : List.of("a", "a", "b", "c")) {
                calls.send("GET stock/" + target, 200);
            }
            catchThrowable(() -> calls.send("GET stock/d", 503));
            catchThrowable(() -> calls.send("GET stock/e", 503));
            calls.send("GET stock/d", 200);
            return calls.send("GET stock/d", 200);
        });

        assertThat(calls.retries).containsExactly(false, false, false, false, false, false, true, false);
    }

    @Test
    void aCallThatNoEarlierAttemptReachedIsNoRetry() {
        failure(
                calls.request(1_000),
                retry,
                () -> calls.send("GET stock", attempts.get() == 1 ? 500 : 200) + calls.send("GET prices", 200));

        assertThat(calls.header("Deadline-Attempt")).containsExactly(null, "2", null);
    }

    @Test
    void aDeadLeafGetsLittleMoreThanOneCallARequestEvenAfterAGoodHour() {
        load(2_000, () -> 200);
        AtomicInteger leafCalls = new AtomicInteger();

        load(2_000, () -> leafCalls.incrementAndGet() > 0 ? 500 : 200);

        assertThat(leafCalls.get() / 2_000.0).isBetween(1.1, 1.15);
    }

    @Test
    void randomFailuresAreStillMasked() {
        Random random = new Random(7);

        assertThat(load(20_000, () -> random.nextDouble() < 0.02 ? 500 : 200)).isGreaterThanOrEqualTo(0.999);
    }

    /** Sends this many writes, of which the last fails. */
    private int batch(int writes) {
        for (int write = 1; write < writes; write++) {
            calls.send("POST keyed", 201);
        }
        return calls.send("POST keyed", 500);
    }

    /** The part of {@code requests}, at 100 a second, that succeed through three retrying services. */
    private double load(int requests, IntSupplier leaf) {
        int succeeded = 0;
        for (int request = 0; request < requests; request++) {
            calls.clock.advanceMillis(10);
            succeeded += service(3, Map.of(), leaf).status() == 200 ? 1 : 0;
        }
        return (double) succeeded / requests;
    }

    private Reply service(int depth, Map<String, String> headers, IntSupplier leaf) {
        if (depth == 0) {
            return Reply.of(leaf.getAsInt());
        }
        Budget budget = calls.request(1_000, Integer.parseInt(headers.getOrDefault("Deadline-Attempt", "1")));
        Supplier<Integer> next =
                () -> calls.send(calls.call("GET layer" + depth, Map.of()), sent -> service(depth - 1, sent, leaf));
        if (failure(budget, retry, next) == null) {
            return Reply.of(200);
        }
        return new Reply(500, 0, budget.request().isRetryFutile() ? Map.of("Deadline-Retry", "no") : Map.of());
    }

    private Throwable failure(Budget budget, Retry through, Supplier<Integer> work) {
        return catchThrowable(() -> under(budget, Retry.decorateSupplier(through, () -> {
            attempts.incrementAndGet();
            return work.get();
        })));
    }

    private Retry retry(int maxAttempts, long waitMillis) {
        RetryConfig config = RetryConfig.custom()
                .maxAttempts(maxAttempts)
                .waitDuration(Duration.ofMillis(waitMillis))
                .build();
        return new BoundedRetry(Retry.of("test", config), calls.scopes());
    }
}
