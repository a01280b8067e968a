package io.github.deadline.internal.policy.retry;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptiveTimeoutTests {

    private final FakeCalls calls = new FakeCalls(
            "fixed.timeout=300ms",
            "percentile.adaptive-timeout.ceiling=3s",
            "deviation.adaptive-timeout.method=deviation",
            "deviation.adaptive-timeout.ceiling=3s",
            "capped.timeout=1s",
            "capped.adaptive-timeout.enabled=true");
    private final Random random = new Random(7);
    private final List<Long> granted = new ArrayList<>();
    private int errors;

    @ParameterizedTest
    @ValueSource(strings = {"percentile", "deviation"})
    void aStepFrom200To310CostsUnderATenthOfAFixedTimeoutsErrors(String method) {
        load("fixed", 10, 200);
        int fixed = load("fixed", 20, 310);
        assertThat(load(method, 10, 200)).isZero();

        int adaptive = load(method, 20, 310);

        assertThat(fixed).isGreaterThan(700);
        assertThat(adaptive).as("errors beside %d with a fixed timeout", fixed).isLessThan(fixed / 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"percentile", "deviation"})
    void aRiseFarBeyondTheTimeoutIsFollowedAndSoIsTheRecovery(String method) {
        load(method, 10, 200);
        load(method, 4, 1_500);

        assertThat(load(method, 20, 1_500)).isZero();
        load(method, 15, 200);
        assertThat(timeout("GET " + method)).isBetween(220L, 450L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"percentile", "deviation"})
    void itDoesNotClimbWhenEveryCallTimesOut(String method) {
        load(method, 10, 200);
        long before = timeout("GET " + method);

        load(method, 120, 1_000_000);

        assertThat(granted).containsOnly(before, 3_000L);
        assertThat(granted.stream().filter(millis -> millis == 3_000)).hasSizeBetween(1, 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"percentile", "deviation"})
    void aPauseOfTheProcessLeavesNoMark(String method) {
        load(method, 10, 200);
        List<Attempt> inFlight = new ArrayList<>();
        for (int call = 0; call < 10; call++) {
            inFlight.add(calls.call("GET " + method, Map.of()).attempt());
        }

        calls.clock.advanceMillis(2_500);
        inFlight.subList(0, 5).forEach(Attempt::cut);
        inFlight.subList(5, 10).forEach(AdaptiveTimeoutTests::succeed);

        assertThat(load(method, 5, 200)).isZero();
        assertThat(granted.stream().filter(millis -> millis > 900)).hasSizeLessThanOrEqualTo(1);
        assertThat(timeout("GET " + method)).isLessThan(450);
    }

    @Test
    void theFloorTheCeilingTheFixedTimeoutAndTheDeadlineAllHold() {
        assertThat(timeout("GET percentile")).isEqualTo(3_000);
        assertThat(timeout("GET capped")).isEqualTo(1_000);
        assertThat(under(calls.request(120), () -> timeout("GET percentile"))).isEqualTo(120);
        load("percentile", 1, 2);
        assertThat(timeout("GET percentile")).isEqualTo(50);
    }

    @Test
    void impatientCallersAndFastErrorsTeachNothing() {
        load("percentile", 10, 200);
        long before = timeout("GET percentile");

        for (int call = 0; call < 300; call++) {
            catchThrowable(() -> calls.send("GET percentile", 500));
            catchThrowable(() -> under(calls.request(30), () -> calls.send("GET percentile", Reply.after(200))));
        }

        assertThat(timeout("GET percentile")).isEqualTo(before);
    }

    @Test
    void aWriteIsNotCutOnAGuess() {
        load("capped", 10, 200);

        assertThat(timeout("POST capped")).isEqualTo(1_000);
    }

    /** Makes 50 overlapping calls a second, each within 5% of {@code latencyMillis}, and returns how many failed. */
    private int load(String dependency, int seconds, long latencyMillis) {
        errors = 0;
        granted.clear();
        for (int call = 0; call < seconds * 50; call++) {
            Attempt attempt = calls.call("GET " + dependency, Map.of()).attempt();
            long limit = attempt.step().remainingNanos();
            long latency = (long) (latencyMillis * MILLISECOND * (0.95 + 0.1 * random.nextDouble()));
            granted.add(limit / MILLISECOND);
            calls.clock.arm(calls.clock.nanoTime() + Math.min(limit, latency), () -> {
                if (latency < limit) {
                    succeed(attempt);
                } else {
                    attempt.cut();
                    errors++;
                }
            });
            calls.clock.advanceMillis(20);
        }
        calls.clock.advanceMillis(3_000);
        return errors;
    }

    private static void succeed(Attempt attempt) {
        attempt.replied(200, name -> null);
        attempt.finished();
    }

    private long timeout(String line) {
        Attempt attempt = calls.call(line, Map.of()).attempt();
        attempt.finished();
        return attempt.step().remainingNanos() / MILLISECOND;
    }
}
