package io.github.deadline.internal.policy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.ManualClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CancelPolicyTests {

    private final ManualClock clock = new ManualClock(0);
    private final CancelPolicy policy = new CancelPolicy(clock);
    private final AtomicInteger givenUp = new AtomicInteger();

    @Test
    void aSilentServerIsGivenUpAfterHalfASecond() {
        policy.answered();
        pass(400);
        policy.whenSilent(givenUp::incrementAndGet);

        pass(499);
        assertThat(givenUp).hasValue(0);
        pass(1);
        assertThat(givenUp).hasValue(1);
    }

    @Test
    void aServerThatAnswersOtherCancelsIsWaitedForUntilItFallsSilent() {
        policy.whenSilent(givenUp::incrementAndGet);
        answerEvery400Millis(3);

        pass(499);
        assertThat(givenUp).hasValue(0);
        pass(1);
        assertThat(givenUp).hasValue(1);
    }

    @Test
    void aServerThatIsBusyWithAKillIsNotSilent() {
        policy.whenSilent(givenUp::incrementAndGet);
        policy.killBegan();
        pass(1_000);
        pass(1_000);
        assertThat(givenUp).hasValue(0);

        policy.killEnded();
        pass(500);
        assertThat(givenUp).hasValue(1);
    }

    @Test
    void oneDeadConnectionIsGivenUpAfterThreeSeconds() {
        policy.whenSilent(givenUp::incrementAndGet);
        answerEvery400Millis(7);
        assertThat(givenUp).hasValue(0);

        pass(200);
        assertThat(givenUp).hasValue(1);
    }

    @Test
    void aCallThatReturnsWhileItIsWaitedForIsNotGivenUp() {
        Clock.Alarm alarm = policy.whenSilent(givenUp::incrementAndGet);
        answerEvery400Millis(2);
        alarm.cancel();

        pass(5_000);
        assertThat(givenUp).hasValue(0);
    }

    private void answerEvery400Millis(int times) {
        for (int answer = 0; answer < times; answer++) {
            pass(400);
            policy.answered();
        }
    }

    private void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }
}
