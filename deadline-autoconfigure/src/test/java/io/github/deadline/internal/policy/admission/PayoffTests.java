package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.policy.admission.Payoff.Verdict;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Turns with a baseline of 100 ms, and mostly an allowance of 1 s. */
class PayoffTests {

    private final Payoff payoff = new Payoff();
    private long now;

    @BeforeEach
    void serveTwentyAtOnce() {
        payoff.measure(round(20, 100, 1_000), false, now);
    }

    @Test
    void aLimitIsNoHelpOnceTurnsHaveStayedLateUnderIt() {
        assertThat(limited(4, 200)).isEqualTo(Verdict.FINE);
        assertThat(limited(4, 400)).isEqualTo(Verdict.WORK_LOST);
        assertThat(limited(4, 800)).isEqualTo(Verdict.WORK_LOST);
        assertThat(limited(4, 800)).isEqualTo(Verdict.NO_HELP);
    }

    @Test
    void writesThatBeganWithNoTimeLeftSpoilNoLaterVerdict() {
        payoff.measure(round(120, 600, 0), false, now);
        payoff.measure(round(120, 600, 0), false, now);

        limited(4, 800);

        assertThat(limited(4, 800)).isEqualTo(Verdict.NO_HELP);
    }

    @Test
    void aLateRoundUnderAnEarlierLimitDoesNotCount() {
        limited(4, 800);
        serveTwentyAtOnce();

        assertThat(limited(4, 800)).isEqualTo(Verdict.WORK_LOST);
    }

    @Test
    void aLimitThatDidNotHelpIsForgottenOnceTurnsAreWellInTime() {
        limited(4, 800);
        limited(4, 800);
        assertThat(payoff.isBetterUnlimited(round(100, 800, 1_000))).isTrue();

        payoff.measure(round(20, 300, 1_000), false, now);

        assertThat(payoff.isBetterUnlimited(round(100, 800, 1_000))).isFalse();
    }

    @Test
    void writesThatAreAllServedTooLateAreNoReasonToStayUnlimited() {
        limited(4, 800);
        limited(4, 800);
        now += 60_000 * MILLISECOND;

        assertThat(payoff.isBetterUnlimited(round(500, 5_000, 1_000))).isFalse();
    }

    private Verdict limited(double load, long millis) {
        Round round = round(load, millis, 1_000);
        payoff.measure(round, true, now);
        return payoff.judge(round, now);
    }

    private Round round(double load, long millis, long allowance) {
        Round round = new Round(now);
        now += 1_000 * MILLISECOND;
        Round.Turn turn = new Round.Turn(
                Ending.SERVED,
                millis * MILLISECOND,
                100.0 * MILLISECOND,
                allowance * MILLISECOND,
                load,
                load,
                load,
                10);
        for (int count = 0; count < Math.max(8, load * 1_000 / millis); count++) {
            round.add(turn, 0, now);
        }
        return round;
    }
}
