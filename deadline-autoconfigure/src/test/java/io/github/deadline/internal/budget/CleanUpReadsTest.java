package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules.Cut;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import org.junit.jupiter.api.Test;

/** A clean-up may have to read before it writes, so only its own reads use up its time for reading. */
class CleanUpReadsTest {

    private static final StepRules READ = StepRules.of(Phase.SQL).withCut(Cut.READ_BEFORE_WRITE);

    private final FakeClock clock = new FakeClock();
    private final Budget post = TestBudgets.post(TestBudgets.runtime(clock), 100);

    @Test
    void theCallWhoseCalleeGaveUpDoesNotCount() {
        Step call = post.begin(new StepRules(Phase.HTTP, Cut.SENT_WRITE, 1, UNLIMITED, 0, "stock"));
        clock.advanceMillis(5_000);
        post.noteExpiry();
        call.end();

        assertThat(post.begin(READ).remainingNanos()).isEqualTo(250 * MILLISECOND);
    }

    @Test
    void theWaitForItsConnectionAndItsWritesDoNotCount() {
        stop();
        spend(StepRules.of(Phase.POOL).withCut(Cut.BEFORE_WORK), 5_000);
        spend(READ.withCut(Cut.UNDOABLE_WRITE), 5_000);

        assertThat(post.begin(READ).remainingNanos()).isEqualTo(250 * MILLISECOND);
    }

    @Test
    void itsOwnEndlessReadingStillEnds() {
        stop();
        for (int read = 0; read < 20; read++) {
            spend(READ, 100);
        }

        assertThat(catchThrowable(() -> post.begin(READ))).isInstanceOf(DeadlineExceededException.class);
    }

    private void stop() {
        clock.advanceMillis(100);
        post.noteExpiry();
    }

    private void spend(StepRules rules, long millis) {
        Step step = post.begin(rules);
        clock.advanceMillis(millis);
        step.end();
    }
}
