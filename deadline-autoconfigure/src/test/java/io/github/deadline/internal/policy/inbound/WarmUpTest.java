package io.github.deadline.internal.policy.inbound;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.ManualClock;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A configured budget of 300 ms on a process that loads classes. */
class WarmUpTest {

    private static final StepRules SQL = StepRules.of(Phase.SQL);

    private final ColdClock clock = new ColdClock();
    private final InboundPolicy policy = new InboundPolicy(
            TestSettings.bind("server.default-budget=300ms", "server.max-budget=300ms")
                    .server(),
            TestBudgets.runtime(clock),
            path -> false,
            InstantSource.system(),
            false);

    @Test
    void warmingUpIsNotChargedAndAStuckWaitGetsOnlyTheBudget() {
        InboundRequest inbound = admit(null, 0);
        clock.load(2_000);

        Step stuck = inbound.budget().begin(SQL);

        assertThat(millisUntilCut(stuck)).isBetween(280, 330);
        assertThat(stuck.expired(null).phaseName()).isEqualTo("sql");
    }

    @Test
    void aStuckWaitInAWarmClientEndsOnTimeWhileOthersLoadClasses() {
        InboundRequest earlier = admit(null, 0);
        for (int use = 0; use < 50; use++) {
            earlier.budget().begin(SQL).end();
        }
        Step stuck = admit(null, 0).budget().begin(SQL);
        stuck.onExpiry(() -> {});

        clock.load(301);

        assertThat(stuck.isCut()).isTrue();
    }

    @Test
    void aColdAnswerIsNotLate() {
        InboundRequest inbound = admit(null, 0);
        clock.load(2_000);

        inbound.finish(200);

        assertThat(inbound.budget().request().setbacks().isLate()).isFalse();
    }

    @Test
    void aWarmProcessGetsNothing() {
        assertThat(millisUntilCut(admit(null, 0).budget().begin(SQL))).isEqualTo(300);
    }

    @Test
    void allWhoQueuedBehindTheServletsStartAreExcusedButNoLaterQueueIs() {
        clock.load(900);
        assertThat(millisLeft(admit(null, 900))).isEqualTo(300);
        clock.load(1);
        assertThat(millisLeft(admit(null, 800))).isEqualTo(300);

        clock.advance(Duration.ofSeconds(5));

        assertThat(millisLeft(admit(null, 200))).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({"200, 200", "300, 300", "1000, 1000", ", 10300"})
    void neitherTheCallersDeadlineNorTenSecondsMoreArePassed(String callers, long endsAfter) {
        InboundRequest inbound = admit(callers, 0);

        clock.load(20_000);

        assertThat(20_000 + millisLeft(inbound)).isEqualTo(endsAfter);
    }

    @Test
    void theDeadlineStaysWhileAClientHasATimeoutThatCannotMove() {
        InboundRequest inbound = admit(null, 0);
        Step call = inbound.budget().begin(SQL);
        long timeout = call.firmRemainingNanos();

        clock.load(100);
        assertThat(call.remainingNanos()).isEqualTo(timeout - 100 * MILLISECOND);

        call.end();
        clock.load(1_000);
        assertThat(millisLeft(inbound)).isGreaterThan(150);
    }

    private InboundRequest admit(String callersMillis, long queuedMillis) {
        HttpCall call = new InboundPolicyTest.FakeCall(
                "GET",
                "/",
                callersMillis == null ? Map.of() : Map.of("Deadline-Remaining-Ms", callersMillis),
                true,
                null,
                false);
        InboundRequest inbound = policy.open(call, clock.nanoTime() - queuedMillis * MILLISECOND);
        inbound.admit();
        inbound.enterHandler();
        return inbound;
    }

    private long millisLeft(InboundRequest inbound) {
        return inbound.budget().remainingAt(clock.nanoTime()) / MILLISECOND;
    }

    private int millisUntilCut(Step step) {
        step.onExpiry(() -> {});
        int millis = 0;
        for (; !step.isCut() && millis < 60_000; millis++) {
            clock.advance(Duration.ofMillis(1));
        }
        return millis;
    }

    private static final class ColdClock extends ManualClock {

        private long classes;

        ColdClock() {
            super(0);
        }

        @Override
        public long loadedClasses() {
            return classes;
        }

        /** Spends {@code millis} on loading classes. */
        void load(int millis) {
            for (int i = 0; i < millis; i++) {
                classes += 2;
                advance(Duration.ofMillis(1));
            }
        }
    }
}
