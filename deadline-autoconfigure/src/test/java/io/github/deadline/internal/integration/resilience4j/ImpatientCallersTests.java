package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Reply;
import io.github.deadline.testing.HeaderBudgets;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Each call passes both kinds of breaker: one of the application's, and the dependency's own. */
class ImpatientCallersTests {

    private static final Reply HUNG = Reply.after(3_600_000);

    private final FakeCalls calls = new FakeCalls(
            "stock.breaker.window=4",
            "timed.breaker.window=4",
            "timed.timeout=100ms",
            "learnt.adaptive-timeout.ceiling=3s");
    private final CircuitBreakerConfig config = CircuitBreakerConfig.custom()
            .slidingWindowSize(4)
            .slowCallDurationThreshold(Duration.ofMillis(150))
            .recordResult("fallback"::equals)
            .currentTimestampFunction(clock -> calls.clock.nanoTime(), TimeUnit.NANOSECONDS)
            .build();
    private final CircuitBreaker breaker =
            new FairCircuitBreaker(CircuitBreaker.of("stock", config), () -> calls.runtime);

    @Test
    void cutCallsAreNeitherFailuresNorSlowWithOrWithoutEarlierSuccesses() {
        send(12, () -> header(200), Reply.after(400));
        send(20, () -> header(200), Reply.after(10));
        send(12, () -> header(200), Reply.after(400));

        assertBothClosed();
    }

    @Test
    void aCalleeThatRunsOutOfTheCallersTimeIsNotBlamedHoweverItSaysSo() {
        send(12, () -> header(200), new Reply(504, 190, Map.of("Deadline-Exceeded", "sql")));
        send(12, () -> header(200), new Reply(503, 120, Map.of("Deadline-Exceeded", "pool")));
        send(12, () -> header(200), new Reply(504, 190, Map.of()));

        assertBothClosed();
    }

    @Test
    void anExpiryThatTheApplicationHidesIsNotBlamed() {
        repeat(12, () -> header(200), () -> {
            catchThrowable(() -> calls.send("GET stock", HUNG));
            throw new IllegalStateException("No stock");
        });
        repeat(12, () -> header(200), () -> {
            catchThrowable(() -> calls.send("GET stock", Reply.shed()));
            return "fallback";
        });

        assertBothClosed();
    }

    @Test
    void anExpiryThatIsJudgedOnAThreadWithNoBudgetIsNotBlamed() {
        for (int call = 0; call < 12; call++) {
            catchThrowable(() ->
                    breaker.executeSupplier(() -> under(header(200), () -> calls.send("GET stock", HUNG))));
        }

        assertBothClosed();
    }

    @Test
    void aFewQuickErrorsDoNotPassForAllOfTheAnswers() {
        for (int round = 0; round < 10; round++) {
            send(9, () -> header(200), Reply.after(400));
            send(1, () -> header(200), Reply.of(500));
        }

        assertBothClosed();
    }

    @Test
    void theLastOfTheConfiguredBudgetProvesNothing() {
        Supplier<Budget> late = () -> {
            Budget budget = TestBudgets.get(calls.runtime, 3_000);
            calls.clock.advanceMillis(2_800);
            return budget;
        };
        send(12, late, Reply.after(400));

        assertBothClosed();
    }

    @Test
    void aCallThatIsDroppedWhenItsCallerHangsUpProvesNothing() {
        for (int call = 0; call < 12; call++) {
            Attempt attempt = under(
                    TestBudgets.get(calls.runtime, 3_000),
                    () -> calls.call("GET stock", Map.of()).attempt());
            calls.clock.advanceMillis(200);
            attempt.finished();
        }

        assertBothClosed();
    }

    @Test
    void errorsStillCountUnderACallersBudget() {
        send(4, () -> header(200), Reply.of(500));

        assertBothOpen("stock");
    }

    @Test
    void aHungDependencyOpensThemWhenTheConfiguredBudgetRunsOut() {
        send(4, () -> TestBudgets.get(calls.runtime, 3_000), HUNG);

        assertBothOpen("stock");
    }

    @Test
    void soItDoesWhenItsTimeoutRunsOutWithinACallersBudget() {
        repeat(4, () -> header(200), () -> calls.send("GET timed", HUNG));

        assertBothOpen("timed");
    }

    @Test
    void soItDoesWhenTheApplicationsScopeRunsOutWithinACallersBudget() {
        repeat(4, () -> header(2_000), () -> {
            try (var scope = Deadlines.within(Duration.ofMillis(300))) {
                return calls.send("GET stock", HUNG);
            }
        });

        assertBothOpen("stock");
    }

    @Test
    void shortBudgetsDoNotTeachTheAdaptiveTimeoutToCutOthers() {
        for (int call = 0; call < 1_000; call++) {
            Reply reply = Reply.after(call % 5 == 0 ? 400 : 10);
            catchThrowable(() -> under(header(30), () -> calls.send("GET learnt", reply)));
        }

        assertThat(under(TestBudgets.get(calls.runtime, 3_000), () -> calls.send("GET learnt", Reply.after(400))))
                .isEqualTo(200);
    }

    @Test
    void theAdaptiveTimeoutStillLearnsFromBudgetsThatSuffice() {
        for (int call = 0; call < 100; call++) {
            under(header(1_000), () -> calls.send("GET learnt", Reply.after(10)));
        }
        long start = calls.clock.nanoTime();

        assertThat(catchThrowable(() -> under(header(1_000), () -> calls.send("GET learnt", HUNG))))
                .matches(Deadlines::isExceeded);
        assertThat(Duration.ofNanos(calls.clock.nanoTime() - start)).isLessThan(Duration.ofMillis(500));
    }

    private Budget header(long millis) {
        return HeaderBudgets.fromCaller(calls.runtime, millis);
    }

    private void send(int requests, Supplier<Budget> budgets, Reply reply) {
        repeat(requests, budgets, () -> calls.send("GET stock", reply));
    }

    private void repeat(int requests, Supplier<Budget> budgets, Supplier<Object> work) {
        for (int request = 0; request < requests; request++) {
            catchThrowable(() -> under(budgets.get(), breaker.decorateSupplier(work)));
        }
    }

    private void assertBothClosed() {
        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
        assertThat(calls.send("GET stock", 200)).isEqualTo(200);
        assertThat(calls.rejections).isEmpty();
    }

    private void assertBothOpen(String dependency) {
        assertThat(breaker.getState()).isEqualTo(State.OPEN);
        assertThat(catchThrowable(() -> calls.send("GET " + dependency, 200))).hasMessageContaining("is open");
    }
}
