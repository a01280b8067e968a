package io.github.deadline.internal.policy.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Delay;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.TimeSpent;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptTest {

    private static final HeaderReader NO_HEADERS = name -> null;

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final Budget budget = TestBudgets.post(runtime, 1000);
    private final Writes writes = budget.request().writes();

    @ParameterizedTest
    @CsvSource({
        "GET, share=1, 995, 1000",
        "GET, share=0.6, 595, 600",
        "GET, timeout=300ms, 295, 300",
        "GET, timeout=9s, 995, 1000",
        "GET, propagate=false, , 1000",
        "POST, read-only=true, 995, 1000",
        "POST, timeout=300ms, 295, 300"
    })
    void forwardsItsPartAndIsCutAtItsLimit(String method, String setting, String forwarded, long limit) {
        Attempt attempt = Call.of(budget, dependency(setting), method).attempt();

        assertThat(sentBudget(attempt)).isEqualTo(forwarded);
        assertCutAfter(limit, attempt);
    }

    @Test
    void aWriteForwardsTheRemainderAndIsAwaitedOnceSent() {
        Attempt own = write();
        Attempt proxied = Call.proxied(TestBudgets.post(runtime, 1000), dependency(), "POST")
                .attempt();

        assertThat(List.of(own, proxied))
                .noneMatch(Attempt::isBounded)
                .allMatch(each -> "995".equals(sentBudget(each)));
    }

    @Test
    void withNoDeadlineOnlyATimeoutIsSent() {
        Budget none = runtime.currentBudget();

        assertThat(sentBudget(Call.of(none, dependency(), "GET").attempt())).isNull();
        assertThat(sentBudget(Call.of(none, dependency("timeout=2s"), "GET").attempt()))
                .isEqualTo("1995");
    }

    @Test
    void aWriteWithTooLittleTimeIsRefusedAndHasNoEffect() {
        Call call = Call.of(budget, dependency("min-budget=2s"), "POST");

        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(call::attempt)
                .matches(DeadlineExceededException::isRefusal);
        assertThat(writes.arePossible()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "200, , true, true",
        "303, , true, true",
        "307, , false, false",
        "409, , false, false",
        "200, none, false, false",
        "500, , true, true",
        "504, none, false, false",
        "504, none-seen, true, true",
        "504, possible, true, true"
    })
    void aWritesReplySaysWhatBecameOfIt(int status, String effects, boolean lasting, boolean possible) {
        Attempt attempt = write();
        assertThat(writes.arePossible()).isTrue();

        attempt.replied(status, name -> name.equals(DeadlineHeaders.EFFECTS) ? effects : null);
        attempt.finished();

        assertThat(writes.hasLastingEffect()).isEqualTo(lasting);
        assertThat(writes.arePossible()).isEqualTo(possible);
    }

    @Test
    void onlyAFailureToConnectProvesThatNothingWasWritten() {
        assertThat(write().failed(new IOException(new ConnectException()))).isNull();
        assertThat(writes.arePossible()).isFalse();

        assertThat(write().failed(new SocketException("Connection reset"))).isNull();
        assertThat(writes.arePossible()).isTrue();
    }

    @Test
    void aCutWriteSaysThatItsOutcomeIsUnknown() {
        Attempt attempt = Call.of(budget, dependency("timeout=3s"), "POST").attempt();
        assertCutAfter(3000, attempt);

        DeadlineExceededException expiry = attempt.failed(new IOException("Interrupted"));

        assertThat(attempt.cutAsTimeout())
                .hasMessageContaining("outcome is unknown")
                .cause()
                .isSameAs(expiry);
        assertThat(budget.request().reasonToFinish()).isEqualTo(FinishReason.UNKNOWN_OUTCOME);
    }

    @Test
    void afterAWriteALateCallIsStillSentAndToldToFinish() {
        write().replied(201, NO_HEADERS);
        clock.advanceMillis(5000);

        assertThat(sent(Call.of(budget, dependency("min-budget=9s"), "GET").attempt()))
                .isEqualTo(Map.of(DeadlineHeaders.FINISH, "true"));
    }

    @Test
    void aReadThatACalleeEndedIsSentOnceMoreIfTheRequestHasWrittenMeanwhile() {
        HeaderReader expired = Map.of(DeadlineHeaders.EXCEEDED, "sql")::get;
        Call read = Call.of(budget, dependency(), "GET");
        assertThat(read.offerRepeats()).isTrue();
        Attempt first = read.attempt();
        assertThat(sentBudget(first)).isEqualTo("995");
        write().replied(201, NO_HEADERS);

        first.replied(504, expired);
        assertThat(first.backOffMillis()).isZero();

        Attempt second = read.attempt();
        assertThat(sent(second)).containsEntry(DeadlineHeaders.FINISH, "true");
        second.replied(504, expired);
        assertThat(second.backOffMillis()).isEqualTo(Attempt.NO_RETRY);
    }

    @ParameterizedTest
    @CsvSource({"streaming=true, text/plain", "streaming=false, Text/Event-Stream;charset=UTF-8"})
    void aStreamHasNoLimitOnceItsHeadersAreIn(String setting, String type) {
        Attempt attempt =
                Call.of(budget, dependency(setting, "timeout=500ms"), "GET").attempt();
        attempt.step().onExpiry(() -> {});

        attempt.replied(200, name -> name.equals("Content-Type") ? type : null);
        clock.advanceMillis(60_000);

        assertThat(attempt.isBounded()).isFalse();
        assertThat(attempt.failed(new IOException("Connection reset"))).isNull();
    }

    @Test
    void aFailureAfterTheEndIsNoExpiry() {
        Attempt attempt = Call.of(budget, dependency(), "GET").attempt();
        attempt.replied(200, NO_HEADERS);
        attempt.finished();
        clock.advanceMillis(2000);

        assertThat(attempt.failed(new IOException("Stream closed"))).isNull();
        assertThat(budget.request().lastExpiry()).isNull();
    }

    @Test
    void failedAttemptsAreNotHiddenByTheExpiryThatEndsThem() {
        Budget reading = TestBudgets.get(runtime, 1000);
        TimeSpent time = reading.request().timeSpent();
        Call.of(reading, dependency(), "GET").attempt().failed(new ConnectException("Connection refused"));
        Attempt broken = Call.of(reading, dependency(), "GET").attempt();
        clock.advanceMillis(500);
        broken.finished();
        assertThat(reading.request().longestDelay().failure()).isEqualTo("ConnectException: Connection refused");

        Attempt answered = Call.of(reading, dependency(), "GET").attempt();
        answered.replied(500, NO_HEADERS);
        answered.finished();
        Attempt last = Call.of(reading, dependency(), "GET").attempt();
        clock.advanceMillis(500);

        assertThat(time.behind(last.cut()))
                .extracting(Delay::steps, Delay::failure)
                .containsExactly(4, "status 500");
    }

    private Attempt write() {
        return Call.of(budget, dependency(), "POST").attempt();
    }

    private void assertCutAfter(long millis, Attempt attempt) {
        attempt.step().onExpiry(() -> {});
        clock.advanceMillis(millis - 1);
        assertThat(attempt.step().isCut()).isFalse();
        clock.advanceMillis(1);
        assertThat(attempt.step().isCut()).isTrue();
    }

    private static String sentBudget(Attempt attempt) {
        return sent(attempt).get(DeadlineHeaders.REMAINING);
    }

    private static Map<String, String> sent(Attempt attempt) {
        Map<String, String> headers = new HashMap<>();
        attempt.writeHeaders((name, value) -> headers.compute(name, (key, earlier) -> value));
        return headers;
    }

    private static Dependency dependency(String... settings) {
        String[] keys = Arrays.stream(settings)
                .map(setting -> "dependencies.callee." + setting)
                .toArray(String[]::new);
        return new Dependencies(TestSettings.bind(keys).dependencies()).service("callee");
    }
}
