package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.policy.admission.Ticket.State.GONE;
import static io.github.deadline.internal.policy.admission.Ticket.State.HOLDING;
import static io.github.deadline.internal.policy.admission.Ticket.State.REFUSED;
import static io.github.deadline.internal.policy.admission.Ticket.State.WAITING;
import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GateTests {

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final Admission admission = Admission.withMaxWaiters(clock, 10);
    private final AtomicInteger size = new AtomicInteger(1);
    private final Gate gate = admission.openPool("pool", size::get, () -> false);

    @Test
    void aFreeConnectionIsGivenAtOnceWithNoAlarm() throws InterruptedException {
        assertThat(enter(request()).await()).isZero();
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void workThatMayNotBeShedNeverQueuesHere() {
        enter(request());
        Budget written = request();
        written.request().writes().declare();

        assertThat(enter(runtime.jobBudget(UNLIMITED))).isNull();
        assertThat(enter(TestBudgets.get(TestBudgets.observing(clock), 1000))).isNull();
        assertThat(enter(request().protect(1000 * MILLISECOND))).isNull();
        assertThat(enter(written).state).as("it is only counted").isEqualTo(HOLDING);
    }

    @Test
    void aWaiterWhoseRequestWritesMeanwhileIsLetThroughInsteadOfShed() {
        enter(request());
        Budget budget = request();
        Ticket waiter = enter(budget);

        budget.request().writes().declare();
        clock.advanceMillis(1000);

        assertThat(waiter.state).isEqualTo(GONE);
    }

    @Test
    void aWaiterIsRefusedWhenItsRoutesUsualTimeNoLongerFits() {
        serve(300);
        enter(request());
        Ticket waiter = enter(request());

        clock.advanceMillis(699);
        assertThat(waiter.state).isEqualTo(WAITING);
        clock.advanceMillis(1);
        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(waiter::await)
                .matches(DeadlineExceededException::isRefusal);
    }

    @Test
    void aWaiterOnAnUnknownRouteWaitsOutItsBudgetAndExpires() {
        enter(request());
        Ticket waiter = enter(request());

        clock.advanceMillis(1000);

        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(waiter::await)
                .matches(expiry -> !expiry.isRefusal() && expiry.phase() == Phase.POOL);
    }

    @Test
    void aRequestThatWouldReachTheFrontTooLateIsRefusedOnArrival() {
        IntStream.range(0, 16).forEach(sample -> serve(150));
        enter(request());

        assertThat(enterMany(gate, 8)).extracting(ticket -> ticket.state).endsWith(WAITING, REFUSED, REFUSED);
    }

    @Test
    void thePoolsOwnTimeoutEndsTheWaitAndIsLeftToThePoolToReport() throws InterruptedException {
        enter(request());
        Ticket waiter = gate.enter(request().begin(StepRules.of(Phase.POOL)), 250 * MILLISECOND);

        clock.advanceMillis(250);

        assertThat(waiter.await()).isEqualTo(250 * MILLISECOND);
        assertThat(gate.waiting()).isZero();
    }

    @Test
    void theTurnsOfOneRequestThatWaitSideBySideAreChargedOnce() {
        IntStream.range(0, 16).forEach(sample -> serve(300));
        enter(request());
        Budget fanOut = request();

        assertThat(Stream.generate(() -> enter(fanOut)).limit(9)).allMatch(ticket -> ticket.state == WAITING);
    }

    @Test
    void aStartedRequestGoesAheadOfNewOnes() {
        Budget started = request();
        enter(started).release();
        Ticket holder = enter(request());
        Ticket waiter = enter(request());

        Ticket again = enter(started);
        holder.release();

        assertThat(again.state).isEqualTo(HOLDING);
        assertThat(waiter.state).isEqualTo(WAITING);
        again.release();
        assertThat(waiter.state).isEqualTo(HOLDING);
    }

    @Test
    void theNestedBorrowThatWouldCompleteADeadlockIsRefusedUnlessItsRequestHasWritten() {
        size.set(2);
        Budget one = request();
        Budget other = request();
        enter(one).acquired(() -> false);
        enter(other).acquired(() -> false);

        assertThat(enter(one).state).isEqualTo(HOLDING);
        assertThat(enter(other).state).isEqualTo(REFUSED);
        other.request().writes().declare();
        assertThat(enter(other).state).isEqualTo(HOLDING);
    }

    @Test
    void transactionsThatFollowALookUpStillLeaveAConnectionForTheirNestedOnes() {
        size.set(4);
        Budget earlier = request();
        List.of(enter(earlier), enter(earlier)).forEach(Ticket::release);
        for (int count = 0; count < 3; count++) {
            Budget budget = request();
            enter(budget).release();
            enter(budget);
        }

        assertThat(enter(request()).state).isEqualTo(WAITING);
    }

    @Test
    void followsAPoolThatGrowsAndShrinks() {
        List<Ticket> tickets = enterMany(gate, 3);

        size.set(3);
        Ticket fourth = enter(request());
        assertThat(tickets).allMatch(ticket -> ticket.state == HOLDING);

        size.set(1);
        tickets.get(0).release();
        tickets.get(1).release();
        assertThat(fourth.state).isEqualTo(WAITING);
        tickets.get(2).release();
        assertThat(fourth.state).isEqualTo(HOLDING);
    }

    @Test
    void aConnectionThatWasClosedBehindItsBackFreesItsPermit() {
        AtomicBoolean closed = new AtomicBoolean();
        Ticket lost = enter(request());
        lost.acquired(closed::get);

        closed.set(true);

        assertThat(enter(request()).state).isEqualTo(HOLDING);
        lost.release();
        assertThat(enter(request()).state).isEqualTo(WAITING);
    }

    @Test
    void allPoolsShareTheLimitOnWaitersAndTheLongestQueuePays() {
        Gate healthy = admission.openPool("pool", () -> 1, () -> false);
        enterMany(gate, 20);
        assertThat(gate.waiting()).isEqualTo(10);

        enterMany(healthy, 4);

        assertThat(healthy.waiting()).isEqualTo(3);
        assertThat(gate.waiting()).isEqualTo(7);
    }

    @Test
    void theLimitOnWaitersCountsTheConnectionsOfOpenPools() {
        Admission container = Admission.withThreads(clock, 200);
        container.openPool("pool", () -> 50, () -> true);
        container.openPool("pool", () -> 30, () -> false);
        Gate busy = container.openPool("pool", () -> 10, () -> false);

        IntStream.range(0, 200).forEach(i -> enter(busy, TestBudgets.get(runtime, 60_000)));
        assertThat(busy.waiting()).as("a burst").isEqualTo(190);

        clock.advanceMillis(2000);

        assertThat(busy.waiting()).isEqualTo(120);
    }

    @Test
    void shortQueuesAtManyPoolsAreNoBurst() {
        Admission container = Admission.withThreads(clock, 40);
        List<Gate> tenants = Stream.generate(() -> container.openPool("pool", () -> 1, () -> false))
                .limit(20)
                .toList();

        tenants.forEach(tenant -> enterMany(tenant, 4));

        assertThat(tenants.stream().mapToInt(Gate::waiting).sum()).isEqualTo(15);
    }

    @Test
    void routesBeyondTheLimitShareOneLane() {
        long lanes = IntStream.range(0, 5000)
                .mapToObj(index -> enter(TestBudgets.request(runtime, () -> "route " + index, 1000)))
                .map(ticket -> ticket.visit.lane)
                .distinct()
                .count();

        assertThat(lanes).isEqualTo(1025);
    }

    @Test
    void anInterruptedWaiterLeavesNothingBehind() {
        enter(request());
        Ticket waiter = enter(request());

        Thread.currentThread().interrupt();
        assertThatExceptionOfType(InterruptedException.class).isThrownBy(waiter::await);
        waiter.release();

        assertThat(gate.waiting()).isZero();
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void racesBetweenAlarmsAndReleasesNeitherLoseNorInventPermits() throws Exception {
        BudgetRuntime real = TestBudgets.runtime(Clock.system());
        Gate shared = Admission.withMaxWaiters(real.clock(), 6).openPool("pool", () -> 2, () -> false);
        AtomicInteger inside = new AtomicInteger();
        Callable<Integer> borrower = () -> {
            int most = 0;
            for (int i = 0; i < 300; i++) {
                try {
                    Ticket ticket = enter(shared, TestBudgets.get(real, 2 + i % 5));
                    ticket.await();
                    most = Math.max(most, inside.incrementAndGet());
                    Thread.sleep(i % 2);
                    inside.decrementAndGet();
                    ticket.release();
                } catch (DeadlineExceededException refused) {
                    Thread.yield();
                }
            }
            return most;
        };
        ExecutorService threads = Executors.newFixedThreadPool(10);

        for (Future<Integer> most : threads.invokeAll(Collections.nCopies(10, borrower))) {
            assertThat(most.get()).isLessThanOrEqualTo(2);
        }
        threads.shutdown();

        assertThat(enter(shared, TestBudgets.get(real, 60_000)).state).isEqualTo(HOLDING);
        assertThat(enter(shared, TestBudgets.get(real, 60_000)).state).isEqualTo(HOLDING);
    }

    private Budget request() {
        return TestBudgets.get(runtime, 1000);
    }

    private void serve(long millis) {
        Ticket ticket = enter(request());
        clock.advanceMillis(millis);
        ticket.release();
    }

    private Ticket enter(Budget budget) {
        return enter(gate, budget);
    }

    private List<Ticket> enterMany(Gate at, int count) {
        return Stream.generate(() -> enter(at, request())).limit(count).toList();
    }

    private static Ticket enter(Gate at, Budget budget) {
        return at.enter(budget.begin(StepRules.of(Phase.POOL)), UNLIMITED);
    }
}
