package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Reply;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependencyGuardTests {

    private static final Reply HUNG = Reply.after(3_600_000);

    private final FakeCalls calls = new FakeCalls(
            "default.max-concurrent=2",
            "once.retry.enabled=true",
            "often.retry.max-retries=3",
            "often.retry.max-backoff=300ms",
            "stock.breaker.window=4",
            "timed.breaker.window=4",
            "timed.timeout=800ms",
            "keyed.retry.enabled=true",
            "keyed.idempotency-keys=true",
            "flaky.breaker.window=4",
            "flaky.breaker.open-for=1ms");

    @Test
    void oneRetryIsTheDefault() {
        assertThat(backOffs("GET once", Reply.of(503))).hasSize(1);
        assertThat(backOffs("GET stock", Reply.of(503))).isEmpty();
    }

    @Test
    void onlyTransientFailuresOfIdempotentCallsAreRetried() {
        assertThat(backOffs("GET once", Reply.of(404))).isEmpty();
        assertThat(backOffs("GET once", Reply.of(501))).isEmpty();
        assertThat(backOffs("POST once", Reply.of(429))).isEmpty();
        assertThat(backOffs("PUT once", Reply.of(500))).isEmpty();
        assertThat(backOffs("PUT once", Reply.of(429))).hasSize(1);
    }

    @Test
    void backOffDoublesUpToItsLimitWithFullJitter() {
        List<LongSummaryStatistics> waits =
                List.of(new LongSummaryStatistics(), new LongSummaryStatistics(), new LongSummaryStatistics());
        for (int call = 0; call < 300; call++) {
            calls.clock.advanceMillis(10_000);
            List<Long> drawn = backOffs("GET often", Reply.of(503));
            for (int retry = 0; retry < 3; retry++) {
                waits.get(retry).accept(drawn.get(retry));
            }
        }

        for (int retry = 0; retry < 3; retry++) {
            long limit = 100L * (retry + 1);
            assertThat(waits.get(retry).getMin()).isLessThan(limit / 10);
            assertThat(waits.get(retry).getMax()).isBetween(limit * 9 / 10, limit);
        }
    }

    @Test
    void retryAfterIsHonouredOrEndsTheRetry() {
        String tomorrow = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusDays(1));

        assertThat(backOffs("GET once", retryAfter(" 1 ")).get(0)).isBetween(1_000L, 1_100L);
        assertThat(backOffs("GET once", retryAfter("soon")).get(0)).isLessThan(100);
        assertThat(backOffs("GET once", retryAfter("3"))).isEmpty();
        assertThat(backOffs("GET once", retryAfter("9".repeat(400)))).isEmpty();
        assertThat(backOffs("GET once", retryAfter(tomorrow))).isEmpty();
        assertThat(under(calls.request(900), () -> backOffs("GET once", retryAfter("1"))))
                .isEmpty();
    }

    @Test
    void aStalledDependencyFillsOnlyItsOwnLimit() {
        Attempt first = calls.call("GET stalled", Map.of()).attempt();
        calls.call("GET stalled", Map.of()).attempt();

        assertThatThrownBy(() -> calls.send("GET stalled", 200)).hasMessageContainingAll("bulkhead", "max-concurrent");
        assertThat(calls.send("GET healthy", 200)).isEqualTo(200);

        first.finished();
        first.finished();
        calls.call("GET stalled", Map.of()).attempt();
        assertThatThrownBy(() -> calls.send("GET stalled", 200)).hasMessageContaining("max-concurrent");
    }

    @Test
    void aReplyThatIsNeverReadGivesItsPermitBack() {
        for (int call = 0; call < 2; call++) {
            under(calls.request(100), () -> calls.exchange(calls.call("GET unread", Map.of()), sent -> Reply.of(200)));
        }

        calls.clock.advanceMillis(1_100);

        assertThat(calls.send("GET unread", 200)).isEqualTo(200);
    }

    @Test
    void aRequestThatHasWrittenOrIsOnlyObservedIsNotRefused() {
        calls.call("GET stalled", Map.of()).attempt();
        calls.call("GET stalled", Map.of()).attempt();
        Budget written = calls.request(100);
        written.request().writes().declare();

        for (Budget budget : List.of(written, TestBudgets.get(TestBudgets.observing(calls.clock), 100))) {
            assertThat(under(budget, () -> calls.send("GET stalled", 200))).isEqualTo(200);
        }
    }

    @Test
    void theBreakerIgnoresImpatientCallersButOpensOnAHungDependency() {
        calls.send("GET stock", Reply.after(200));
        sendEach(20, 150, "GET stock", Reply.after(200));
        assertThat(calls.rejections).isEmpty();

        sendEach(3, 400, "GET stock", HUNG);

        assertThatThrownBy(() -> calls.send("GET stock", 200)).hasMessageContaining("the breaker of 'stock' is open");
        assertThat(calls.rejections).containsExactly("stock");
        assertThat(calls.send("GET flaky", 200)).isEqualTo(200);
    }

    @Test
    void theBreakerCountsACalleesRefusalsOfCallsWithNoDeadline() {
        for (int call = 0; call < 5; call++) {
            catchThrowable(() -> calls.send("GET stock", Reply.shed()));
        }

        assertThat(calls.rejections).containsExactly("stock");
    }

    @Test
    void anImpatientWriteIsNotTakenForTheDependencysOwnTimeout() {
        sendEach(10, 20, "POST timed", Reply.shed());

        assertThat(calls.rejections).isEmpty();
    }

    @Test
    void aKeyThatIsInFlightIsAskedForAgain() {
        assertThat(backOffs("POST keyed", Reply.inFlight())).singleElement().matches(millis -> millis >= 1_000);
        assertThat(backOffs("POST keyed", Reply.of(409))).hasSize(1);
        assertThat(backOffs("PUT once", Reply.inFlight())).isEmpty();
    }

    @Test
    void impatientCallersGiveBackHalfOpenPermits() {
        sendEach(4, 1_000, "GET flaky", Reply.of(500));
        await().ignoreExceptions().until(() -> calls.send("GET flaky", Reply.after(200)) == 200);

        sendEach(10, 50, "GET flaky", HUNG);

        assertThat(calls.send("GET flaky", 200)).isEqualTo(200);
    }

    @Test
    void theSettingsNameTheLibraryThatTheyNeed() {
        assertThatThrownBy(() -> new Dependencies(TestSettings.bind("dependencies.default.max-concurrent=2")
                        .dependencies()))
                .hasMessageContaining("resilience4j-bulkhead");
    }

    @ParameterizedTest
    @CsvSource({
        "max-concurrent=0, 'max-concurrent'' must be at least 1'",
        "retry-budget=NaN, 'retry-budget'' must be at least 0'",
        "retry.max-retries=-1, 'max-retries'' must be from 0'",
        "breaker.failure-rate=50, 'failure-rate'' must be from 0.01 to 1'",
        "adaptive-timeout.percentile=99, 'percentile'' must be a fraction'",
        "adaptive-timeout.ceiling=10ms, 'ceiling'' must not be below'"
    })
    void aWrongValueIsNamed(String setting, String message) {
        assertThatThrownBy(() -> new FakeCalls("stock." + setting)).rootCause().hasMessageContaining(message);
    }

    private static Reply retryAfter(String value) {
        return new Reply(503, 0, Map.of("Retry-After", value));
    }

    private void sendEach(int requests, long budgetMillis, String line, Reply reply) {
        for (int request = 0; request < requests; request++) {
            catchThrowable(() -> under(calls.request(budgetMillis), () -> calls.send(line, reply)));
        }
    }

    private List<Long> backOffs(String line, Reply reply) {
        Call call = calls.call(line, Map.of());
        List<Long> waits = new ArrayList<>();
        boolean again = call.offerRepeats();
        while (again) {
            Attempt attempt = calls.exchange(call, headers -> reply);
            long millis = attempt.backOffMillis();
            attempt.finished();
            again = millis != Attempt.NO_RETRY && waits.add(millis);
        }
        return waits;
    }
}
