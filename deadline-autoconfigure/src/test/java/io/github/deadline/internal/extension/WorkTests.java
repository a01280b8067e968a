package io.github.deadline.internal.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.mock.env.MockEnvironment;

/** The handle on a request's work, and its waits, on a fake clock. */
class WorkTests {

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final Budget budget = TestBudgets.get(runtime, 100);
    private final MockEnvironment environment = new MockEnvironment();
    private final Switches switches = new Switches(environment);
    private final Dependencies dependencies = new Dependencies(Map.of(), null, Guard.Factory.MISSING, null);
    private final Integration fax = new ApplicationIntegrations(
                    environment, switches, new StaticListableBeanFactory(Map.of("r", runtime, "d", dependencies)))
            .named("fax");

    /** Aborts wait here until the test runs them. */
    private final List<Runnable> aborts = new ArrayList<>();

    private final Work work = new BudgetedWork("fax", budget, dependencies, aborts::add);

    @Test
    void workComesFromAReactiveContextBeforeTheThreadAndCanBeEntered() {
        Work fromContext = fax.current(Map.<Object, Object>of(Budget.class, budget)::get);

        assertThat(fromContext.hasDeadline()).isTrue();
        assertThat(fax.current(key -> null).hasDeadline()).isFalse();
        try (DeadlineScope scope = fromContext.enter()) {
            assertThat(fax.current(key -> null).hasDeadline()).isTrue();
            assertThat(Deadlines.current()).isPresent();
        }
        assertThat(Deadlines.current()).isEmpty();
    }

    @Test
    void upkeepIsNeverRefusedOrEndedAndIsNoEffectButIsTimed() {
        clock.advanceMillis(200);
        try (Wait wait = work.upkeep("gateway")) {
            wait.onExpiry(() -> {});
            clock.advanceMillis(5_000);
            assertThat(wait.timeout()).isEmpty();
            assertThat(wait.failed(new IOException())).isEmpty();
        }

        assertThat(aborts).isEmpty();
        assertThat(budget.request().writes().arePossible()).isFalse();
        assertThat(budget.request().describeTime()).contains("fax gateway 5000 ms");
    }

    @Test
    void seeingAClientsWritesLiftsItsDoubtUnlessSwitchedOff() {
        runtime.unseenWork().addClient("Fax");
        runtime.unseenWork().addClient("Telex");
        switches.reportTo(runtime);
        environment.setProperty("deadline.integrations.telex.enabled", "false");

        fax.seesWritesOf("Fax");
        new ApplicationIntegrations(environment, switches, new StaticListableBeanFactory())
                .named("telex")
                .seesWritesOf("Telex");

        assertThat(runtime.unseenWork().clients()).containsExactly("Telex");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReadIsAbandonedWithItsExpiry(boolean ofDependency) {
        List<DeadlineExceededException> expiries = new ArrayList<>();
        read(ofDependency).onAbandon(expiries::add);
        clock.advanceMillis(101);
        aborts.forEach(Runnable::run);

        assertThat(expiries).extracting(DeadlineExceededException::phaseName).containsExactly("fax");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAnswerThatOvertakesTheAbandonmentStands(boolean ofDependency) {
        List<DeadlineExceededException> expiries = new ArrayList<>();
        Wait wait = read(ofDependency);
        wait.onAbandon(expiries::add);
        clock.advanceMillis(101);
        wait.succeeded();
        aborts.forEach(Runnable::run);

        assertThat(aborts).hasSize(1);
        assertThat(expiries).isEmpty();
        assertThat(budget.request().lastExpiry()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingDoesNotWaitForAnAbandonment(boolean ofDependency) {
        Wait wait = read(ofDependency);
        wait.onAbandon(
                expiry -> assertThat(CompletableFuture.runAsync(wait::close)).succeedsWithin(Duration.ofSeconds(20)));
        clock.advanceMillis(101);

        assertThat(aborts).hasSize(1).allSatisfy(Runnable::run);
    }

    @Test
    void anAbortedCommandFailsWithItsExpiry() {
        List<String> hangUps = new ArrayList<>();
        try (Wait wait = work.begin(Kind.READ)) {
            wait.onExpiry(() -> hangUps.add("once"));
            clock.advanceMillis(101);
            aborts.forEach(Runnable::run);
            assertThat(wait.failed(new IOException())).isPresent();
        }
        aborts.forEach(Runnable::run);

        assertThat(hangUps).hasSize(1);
    }

    @Test
    void aLatePreparationBeginsAndEndsOnceItIsStuck() {
        clock.advanceMillis(200);
        work.begin(Kind.PREPARATION).onAbandon(expiry -> {});

        clock.advanceMillis(240);
        assertThat(aborts).isEmpty();
        clock.advanceMillis(20);
        assertThat(aborts).hasSize(1);
    }

    @Test
    void aLateWriteCountsAsItBeginsAndIsNeverEnded() {
        clock.advanceMillis(200);
        work.begin(Kind.WRITE).onAbandon(expiry -> {});

        assertThat(budget.request().hasWritten()).isTrue();
        clock.advanceMillis(60_000);
        assertThat(aborts).isEmpty();
    }

    @Test
    void aSpentScopeRefusesAWriteButNotACommit() {
        Work scoped = new BudgetedWork("fax", budget.within(0), dependencies, aborts::add);

        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(() -> scoped.begin(Kind.WRITE));
        assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(scoped::checkWrite);
        work.checkWrite();
        assertThat(budget.request().writes().arePossible()).isFalse();
        scoped.begin(Kind.COMMIT).close();
        assertThat(budget.request().hasWritten()).isTrue();
    }

    @Test
    void aLookUpHasItsCallersDeadlineUnlessTheCallerIsALoadItself() {
        clock.advanceMillis(200);
        Work outer = new BudgetedWork("fax", budget.shared(), dependencies, aborts::add);
        Work nested = new BudgetedWork("fax", budget.shared().shared(), dependencies, aborts::add);

        assertThatNoException()
                .isThrownBy(() -> nested.ofCaller().begin(Kind.READ).close());
        assertThatExceptionOfType(DeadlineExceededException.class)
                .isThrownBy(() -> outer.ofCaller().begin(Kind.READ));
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aWaitThatAnotherThreadEndsIsUnseenTimeUnlessItBlockedItsCaller(boolean ofDependency, boolean blocks) {
        Budget post = TestBudgets.post(runtime, 100);
        post.request().handler().threadArrives();
        post.request().handler().begin(true);
        Work unsafe = new BudgetedWork("fax", post, dependencies, aborts::add);
        Wait wait = ofDependency ? unsafe.read("gateway") : unsafe.begin(Kind.READ);
        if (blocks) {
            wait.blocksCaller();
        }
        clock.advanceMillis(50);
        CompletableFuture.runAsync(wait::succeeded, task -> new Thread(task).start())
                .join();
        unsafe.begin(Kind.READ).close();

        assertThat(post.request().reasonToFinish()).isEqualTo(blocks ? null : FinishReason.UNSEEN_TIME);
        post.request().finish();
    }

    private Wait read(boolean ofDependency) {
        return ofDependency ? work.read("gateway") : work.begin(Kind.READ);
    }
}
