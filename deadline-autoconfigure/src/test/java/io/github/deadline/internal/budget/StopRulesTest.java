package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules.Cut;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When a request may be stopped, under default settings. */
class StopRulesTest {

    private static final long NEVER = -1;
    private static final StepRules READ = StepRules.of(Phase.SQL);
    private static final StepRules WRITE = READ.withCut(Cut.UNDOABLE_WRITE);
    private static final StepRules REVOCABLE = READ.withCut(Cut.REVOCABLE_WRITE);
    private static final StepRules BORROW = StepRules.of(Phase.POOL).withCut(Cut.BEFORE_WORK);
    private static final StepRules GET = new StepRules(Phase.HTTP, Cut.AT_DEADLINE, 1, UNLIMITED, 0, "stock");
    private static final StepRules POST = GET.withCut(Cut.SENT_WRITE);

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);

    private record Route(boolean isSafe, Protection protection) implements Origin {

        @Override
        public String route() {
            return "test";
        }
    }

    @Test
    void aLateReadOfASafeRequestIsRefusedButItsWriteAndItsConnectionAreNot() {
        Budget get = begun(true, Protection.GUESSED, 100);
        clock.advanceMillis(5_000);

        assertThat(millisUntilCut(get, BORROW)).isEqualTo(250);
        assertThat(millisUntilCut(get, WRITE)).isEqualTo(250);
        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> get.begin(READ));
    }

    @Test
    void aStepOfAnUnsafeRequestEndsOnceItHasOutlastedBothTheDeadlineAndItsAllowance() {
        assertThat(millisUntilCut(post(1_000), READ)).isEqualTo(1_000);
        assertThat(millisUntilCut(post(1), READ)).isEqualTo(250);
        assertThat(millisUntilCut(post(1), WRITE)).isEqualTo(250);
        assertThat(post(1_000).begin(BORROW).isSheddable()).isFalse();
    }

    @Test
    void aRevocableWriteIsAskedToStopOnlyByTheDeadlineAndOnlyWhenStuck() {
        assertThat(millisUntilCut(post(1_000), REVOCABLE)).isEqualTo(1_000);
        assertThat(millisUntilCut(post(1), REVOCABLE)).isEqualTo(250);
        assertThat(millisUntilCut(post(1_000).within(MILLISECOND), REVOCABLE)).isEqualTo(1_000);

        Budget graced = TestBudgets.post(TestBudgets.withGrace(clock, new Events() {}), 100);
        Step write = armed(graced, REVOCABLE);
        graced.request().writes().declare();
        clock.advanceMillis(10_000);
        assertThat(write.isCut()).isFalse();
    }

    @Test
    void onlyAFirstWriteWhoseFailureTheHandlerHearsMayBeRevoked() {
        assertThat(post(100).mayRevokeWrite()).isTrue();
        assertThat(post(100).unawaited().mayRevokeWrite()).isFalse();
        assertThat(post(100).detached().mayRevokeWrite()).isFalse();
        assertThat(begun(false, Protection.ALWAYS, 100).mayRevokeWrite()).isFalse();

        List<Consumer<Budget>> reasons = List.of(
                budget -> budget.request().writes().declare(),
                budget -> budget.request().writes().transactionStarted(),
                budget -> budget.request().handler().threads().taskSubmitted(),
                budget -> budget.begin(BORROW).refused(),
                Budget::noteExpiry);
        assertThat(reasons).allSatisfy(reason -> {
            Budget post = post(100);
            reason.accept(post);
            assertThat(post.mayRevokeWrite()).isFalse();
        });
    }

    @Test
    void endlessReadingEndsUnlessATransactionHasWritten() {
        assertThat(readsBeforeRefusal(post(100))).isEqualTo(21);

        Budget writing = post(100);
        writing.request().writes().transactionStarted();
        assertThat(readsBeforeRefusal(writing)).isEqualTo(1_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"APPLIED", "UNKNOWN"})
    void nothingIsCutAfterAWrite(Writes.Outcome outcome) {
        Budget get = begun(true, Protection.GUESSED, 100);
        Step earlier = armed(get, READ);
        get.request().writes().started();
        clock.advanceMillis(1_000);
        get.request().writes().ended(outcome);

        assertThat(millisUntilCut(get, READ)).isEqualTo(NEVER);
        assertThat(earlier.isCut()).isFalse();
        assertThat(get.begin(GET).tellsCalleeToFinish()).isTrue();
        assertThat(millisUntilCut(get, GET.withTimeout(700 * MILLISECOND))).isEqualTo(700);
    }

    @Test
    void aStepThatAWriteInFlightSparedIsCutOnceThatComesToNothing() {
        Budget get = begun(true, Protection.GUESSED, 100);
        Step read = armed(get, READ);
        get.request().writes().started();
        clock.advanceMillis(1_000);
        assertThat(read.isCut()).isFalse();

        get.request().writes().ended(Writes.Outcome.DISCARDED);
        clock.advanceMillis(50);
        assertThat(read.isCut()).isTrue();
    }

    @Test
    void aCallThatMayWriteIsAwaitedAndGivesItsCalleeAtLeastTheAllowance() {
        Budget post = post(10);
        post.request().writes().started();
        Step call = post.begin(POST);

        assertThat(call.isBounded()).isFalse();
        assertThat(call.tellsCalleeToFinish()).isFalse();
        assertThat(call.forwarded()).isEqualTo(new Forwarded(245 * MILLISECOND, false));
    }

    @Test
    void aWriteThatNobodyMayHearOfTellsItsCalleeToFinish() {
        Budget forked = post(1_000);
        RequestTask.submit(forked);
        Budget over = post(1_000);
        over.request().finish();

        assertThat(forked.begin(POST).tellsCalleeToFinish()).isTrue();
        assertThat(over.begin(POST).tellsCalleeToFinish()).isTrue();
        assertThat(runtime.currentBudget().begin(POST).tellsCalleeToFinish()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"GUESSED, 19, 250", "GUESSED, 20, -1", "NONE, 500, 250", "ALWAYS, 0, -1"})
    void timeThatNoStepAccountsForCountsAsAWrite(Protection protection, long unseenMillis, long cutAfter) {
        Budget post = begun(false, protection, 100);
        clock.advanceMillis(unseenMillis);

        assertThat(millisUntilCut(post, READ)).isEqualTo(cutAfter);
        assertThat(post.request().hasChangedNothing()).isEqualTo(cutAfter != NEVER);
    }

    @Test
    void theReasonThatIsReportedIsTheOneThatCostMost() {
        Budget post = post(100);
        clock.advanceMillis(4_000);
        post.begin(WRITE).end();
        post.request().writes().declare();
        assertThat(post.request().reasonForLateness(3_901 * MILLISECOND)).isEqualTo(FinishReason.UNSEEN_TIME);
        assertThat(post.request().reasonForLateness(9_000 * MILLISECOND)).isEqualTo(FinishReason.WROTE);
    }

    @Test
    void aRetrysBackOffIsNoUnseenTime() {
        Budget post = post(100);
        post.request().backOff(200 * MILLISECOND);
        clock.advanceMillis(200);

        assertThat(millisUntilCut(post, READ)).isEqualTo(250);
    }

    @Test
    void anUncoveredClientCountsAsAWriteOfEveryUnsafeRequest() {
        runtime.unseenWork().addClient("Kafka");

        assertThat(post(100).request().reasonToFinish()).isEqualTo(FinishReason.UNCOVERED_CLIENT);
        assertThat(millisUntilCut(begun(true, Protection.GUESSED, 100), READ)).isEqualTo(100);
        assertThat(millisUntilCut(begun(false, Protection.NONE, 100), READ)).isEqualTo(250);
    }

    @Test
    void aNewThreadOrAWriteWithNoRequestCountsAsWorkHandedOver() {
        Budget creator = post(100);
        try (DeadlineScope scope = ThreadScope.open(creator)) {
            assertThat(new Thread(() -> {}).isAlive()).isFalse();
        }
        assertThat(millisUntilCut(creator, READ)).isEqualTo(NEVER);

        Budget bystander = post(100);
        runtime.currentBudget().request().writes().declare();
        assertThat(millisUntilCut(bystander, READ)).isEqualTo(NEVER);
        assertThat(bystander.request().reasonToFinish()).isEqualTo(FinishReason.UNFOLLOWED_THREAD);
    }

    @Test
    void anUnsafeRequestIsNotCutWhileOneOfItsTasksCouldStillWrite() {
        Budget post = post(100);
        RequestTask task = RequestTask.submit(post);
        Step read = armed(post, READ);
        clock.advanceMillis(1_000);
        assertThat(read.isCut()).isFalse();
        assertThat(read.mustOutliveCalleesExpiry()).isTrue();

        task.end();
        clock.advanceMillis(50);
        assertThat(read.isCut()).isTrue();
    }

    @Test
    void noGuessWeakensTheApplicationsOwnLimits() {
        runtime.unseenWork().addClient("Kafka");
        Budget post = post(100);

        assertThat(millisUntilCut(post.withinShare(0.5), READ)).isEqualTo(50);
        assertThat(millisUntilCut(post.within(70 * MILLISECOND), READ)).isEqualTo(70);
        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> post.check(Phase.HANDLER));

        post.request().writes().declare();
        post.check(Phase.HANDLER);
        assertThat(millisUntilCut(post.within(70 * MILLISECOND), READ)).isEqualTo(2_070);
    }

    @Test
    void aTimeLimitersTimeoutStopsNoWorkThatHasWritten() {
        Budget get = begun(true, Protection.GUESSED, 60_000);
        assertThat(millisUntilCut(get.imposing(70 * MILLISECOND), READ)).isEqualTo(70);

        get.request().writes().declare();
        assertThat(millisUntilCut(get.imposing(70 * MILLISECOND), READ)).isEqualTo(NEVER);
    }

    @Test
    void cleanUpMayWriteForAsLongAsItTakes() {
        Budget post = post(100);
        Step stuck = armed(post, READ);
        clock.advanceMillis(250);
        stuck.expired(null);

        assertThat(post.begin(BORROW).isBounded()).isFalse();
        assertThat(post.begin(WRITE).isBounded()).isFalse();
        assertThat(post.begin(POST).tellsCalleeToFinish()).isTrue();
        assertThat(post.hasTimeFor(MILLISECOND)).isFalse();
    }

    @Test
    void aLoopThatNeverGivesUpGetsThroughInTheEnd() {
        Budget get = begun(true, Protection.GUESSED, 100);
        clock.advanceMillis(100);
        int refusals = 0;
        while (catchThrowable(() -> get.begin(READ)) != null && refusals < 1_000) {
            refusals++;
            clock.advanceMillis(10);
        }

        assertThat(refusals).isEqualTo(201);
        assertThat(get.request().reasonToFinish()).isEqualTo(FinishReason.INSISTED);
    }

    @Test
    void aClassInitialiserHasNoDeadline() {
        Budget get = begun(true, Protection.GUESSED, 100);
        clock.advanceMillis(500);
        try (DeadlineScope scope = ThreadScope.open(get)) {
            assertThat(Initialised.STEP.isBounded()).isFalse();
            assertThatNoException().isThrownBy(Initialised.WORKER::run);
            assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> get.begin(READ));
        }
    }

    private static final class Initialised {
        static final Step STEP = ThreadScope.current().begin(READ);
        static final Runnable WORKER = Deadlines.carry(() -> Deadlines.check());
    }

    @Test
    void aTaskIsNotShedWhileItsHandlerIsParkedInAWaitOfItsOwn() {
        Budget get = begun(true, Protection.GUESSED, 1_000);
        get.request().handler().threads().taskSubmitted();
        Step handlers = get.begin(BORROW);

        assertThat(isSheddableBesideParkedHandler(get)).isFalse();
        handlers.end();
        assertThat(isSheddableBesideParkedHandler(get)).isTrue();
    }

    @Test
    void aWriteThatFollowsARefusalAtThePoolIsCleanUpWhichTheCalleeFinishes() {
        Budget get = begun(true, Protection.GUESSED, 1_000);
        Step before = get.begin(POST);
        assertThat(before.tellsCalleeToFinish()).isFalse();
        before.end();

        get.begin(BORROW).refused();

        assertThat(get.begin(POST).tellsCalleeToFinish()).isTrue();
    }

    @Test
    void aWriteThatFollowsARefusalAtThePoolMayTakeAsLongAsItNeedsButAReadMayNot() {
        Budget get = begun(true, Protection.GUESSED, 1_000);

        get.begin(BORROW).refused();

        assertThat(millisUntilCut(get, READ)).isEqualTo(1_000);
        assertThat(get.begin(WRITE).isBounded()).isFalse();
    }

    private static boolean isSheddableBesideParkedHandler(Budget budget) {
        Thread handler = Thread.currentThread();
        return CompletableFuture.supplyAsync(
                        () -> {
                            while (handler.getState() != Thread.State.WAITING) {
                                Thread.onSpinWait();
                            }
                            return budget.begin(BORROW).isSheddable();
                        },
                        task -> new Thread(task).start())
                .join();
    }

    private Budget post(long millis) {
        return begun(false, Protection.GUESSED, millis);
    }

    private Budget begun(boolean safe, Protection protection, long millis) {
        Budget budget = TestBudgets.request(runtime, new Route(safe, protection), millis);
        budget.request().handler().threadArrives();
        budget.request().handler().begin(true);
        return budget;
    }

    private int readsBeforeRefusal(Budget budget) {
        int reads = 0;
        try {
            for (; reads < 1_000; reads++) {
                Step read = budget.begin(READ);
                clock.advanceMillis(100);
                read.end();
            }
        } catch (DeadlineExceededException refused) {
            assertThat(refused.phase()).isEqualTo(Phase.SQL);
        }
        return reads;
    }

    private static Step armed(Budget budget, StepRules rules) {
        Step step = budget.begin(rules);
        step.onExpiry(() -> {});
        return step;
    }

    private long millisUntilCut(Budget budget, StepRules rules) {
        Step step = armed(budget, rules);
        long millis = 0;
        for (; millis < 10_000 && !step.isCut(); millis++) {
            clock.advanceMillis(1);
        }
        return step.end() ? millis : NEVER;
    }
}
