package io.github.deadline.internal.reporting;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Events.PoolOutcome;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Figures that look like one kind of trouble and are another, or none. */
class MisleadingPoolFiguresTest {

    private final FakeClock clock = new FakeClock();
    private final Budget budget = TestBudgets.runtime(clock).jobBudget(Nanos.UNLIMITED);
    private final PoolWaitEndpoint endpoint = new PoolWaitEndpoint(clock, Duration.ofMinutes(1), false);

    private record Occupancy(int waiting, int active, int size) implements Events.PoolState {}

    @BeforeEach
    void addThePool() {
        endpoint.poolAdded("pool", new Occupancy(0, 0, 4));
    }

    @Test
    void startingThePoolIsNoQueue() {
        endpoint.poolWaited("pool", 300 * MILLISECOND, PoolOutcome.TIMED_OUT);
        borrow(400, 30, 1);

        assertThat(cause()).isEqualTo("healthy");
    }

    @Test
    void borrowersWhoSpentTheirBudgetsElsewhereDoNotBlameAnIdlePool() {
        for (int i = 0; i < 50; i++) {
            endpoint.poolWaited("pool", 20_000, PoolOutcome.TIMED_OUT);
        }

        assertThat(cause()).isEqualTo("healthy");
    }

    @Test
    void aPoolThatHasJustStoppedIsNotHealthy() {
        aMinuteOf(20, 0, 25, 25);
        endpoint.poolAdded("pool", new Occupancy(30, 4, 4));
        assertThat(cause()).isEqualTo("healthy");

        clock.advanceMillis(2_000);

        assertThat(cause()).isEqualTo("none-returned");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # calm hold and SQL, then borrowers a second (100 when calm), hold and SQL
            30, 30,   90, 42, 42, slower-queries
            25, 25,  100, 45, 25, held-without-sql
             3,  1, 1000,  3,  1, more-traffic
            10, 10,  100, 10, 10, saturated
            """)
    void theVerdictNamesWhatGrew(int calmHold, int calmSql, int rate, int hold, int sql, String cause) {
        aMinuteOf(100, 0, calmHold, calmSql);
        endpoint.poolAdded("pool", new Occupancy(0, 4, 4));
        aMinuteOf(rate, 50, hold, sql);

        assertThat(cause()).isEqualTo(cause);
    }

    @Test
    void anIdlePoolOnABusyProcessorGetsNoCause() {
        aMinuteOf(100, 0, 1, 1);
        endpoint.poolAdded("pool", new Occupancy(0, 1, 10));
        aMinuteOf(40, 20, 10, 2);

        assertThat(cause()).isEqualTo("unknown");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void openInViewIsMentionedOnlyWhileItIsOn(boolean on) {
        PoolWaitEndpoint knowing = new PoolWaitEndpoint(clock, Duration.ofMinutes(1), on);
        knowing.poolAdded("pool", new Occupancy(0, 4, 4));
        for (int i = 0; i < 20; i++) {
            knowing.poolWaited("pool", 50 * MILLISECOND, PoolOutcome.ACQUIRED);
            knowing.poolReleased("pool", budget, 200 * MILLISECOND, MILLISECOND);
        }

        PoolVerdict verdict = knowing.report().pools().get("pool").verdict();
        assertThat(verdict.cause()).isEqualTo("held-without-sql");
        assertThat(verdict.explanation().contains("open-in-view")).isEqualTo(on);
    }

    @Test
    void loansThatThePoolHasReclaimedAreNoLeak() {
        endpoint.poolAdded("pool", new Occupancy(3, 4, 4));
        lend(10).finish();
        lend(4);
        clock.advanceMillis(2_000);

        assertThat(endpoint.report().pools().get("pool").verdict().explanation())
                .contains("still runs");
    }

    @Test
    void aRebuiltPoolHasNoLeak() {
        lend(4).finish();
        endpoint.poolAdded("pool", new Occupancy(3, 4, 4));
        clock.advanceMillis(2_000);

        assertThat(endpoint.report().pools().get("pool").verdict().explanation())
                .doesNotContain("leak");
    }

    @Test
    void aLeakIsToldFromWorkThatIsStuck() {
        endpoint.poolAdded("pool", new Occupancy(3, 4, 4));
        RequestState holder = TestBudgets.get(TestBudgets.runtime(clock), 100).request();
        for (int i = 0; i < 4; i++) {
            endpoint.poolLent("pool", Budget.ofRequest(holder, Nanos.UNLIMITED, Nanos.UNLIMITED));
        }
        clock.advanceMillis(2_000);
        assertThat(endpoint.report().pools().get("pool").verdict().explanation())
                .contains("still runs", "GET /test=4")
                .doesNotContain("leak");

        RequestTask leftBehind = RequestTask.submit(Budget.ofRequest(holder, Nanos.UNLIMITED, Nanos.UNLIMITED));
        holder.finish();
        assertThat(endpoint.report().pools().get("pool").verdict().explanation())
                .doesNotContain("leak");

        leftBehind.start().close();

        assertThat(cause()).isEqualTo("none-returned");
        assertThat(endpoint.report().pools().get("pool").verdict().explanation())
                .contains("Connections leak: 4 of 4", "GET /test=4");
    }

    private RequestState lend(int connections) {
        RequestState holder = TestBudgets.get(TestBudgets.runtime(clock), 100).request();
        for (int i = 0; i < connections; i++) {
            endpoint.poolLent("pool", Budget.ofRequest(holder, Nanos.UNLIMITED, Nanos.UNLIMITED));
        }
        return holder;
    }

    private void aMinuteOf(int borrowersASecond, int waitMillis, int holdMillis, int sqlMillis) {
        for (int i = 0; i < 60 * borrowersASecond; i++) {
            borrow(waitMillis, holdMillis, sqlMillis);
            clock.advance(Duration.ofSeconds(1).dividedBy(borrowersASecond));
        }
    }

    private void borrow(long waitMillis, long holdMillis, long sqlMillis) {
        endpoint.poolWaited("pool", waitMillis * MILLISECOND, PoolOutcome.ACQUIRED);
        endpoint.poolReleased("pool", budget, holdMillis * MILLISECOND, sqlMillis * MILLISECOND);
    }

    private String cause() {
        return endpoint.report().pools().get("pool").verdict().cause();
    }
}
