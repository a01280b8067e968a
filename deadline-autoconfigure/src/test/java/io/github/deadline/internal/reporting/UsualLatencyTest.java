package io.github.deadline.internal.reporting;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsualLatencyTest {

    private final UsualLatency latency = new UsualLatency();
    private long now;

    @Test
    void neitherWarmUpNorOneOutlierCounts() {
        answer(5, 3_000);
        answer(30, 100);
        answer(1, 700);

        assertThat(latency.estimate().samples()).isEqualTo(31);
        assertThat(latency.estimate().p99Millis()).isBetween(100.0, 110.0);
    }

    @Test
    void aSlowMinuteAmongOrdinaryOnesDoesNotCount() {
        answer(1_205, 100);
        answer(600, 2_000);
        answer(600, 100);

        assertThat(latency.estimate().p99Millis()).isBetween(100.0, 110.0);
    }

    @Test
    void answersAmongTimeoutsDoNotCount() {
        for (int i = 0; i < 100; i++) {
            answer(3, 2_000);
            latency.troubled(now);
        }
        assertThat(latency.estimate().samples()).isZero();

        answer(20, 100);

        assertThat(latency.estimate().p99Millis()).isBetween(100.0, 110.0);
    }

    @Test
    void suggestionsSayWhenTheyHaveTooFewSamples() {
        BudgetSuggestions suggestions = new BudgetSuggestions(List.of(), "", path -> false);
        answer(8, 100);
        assertThat(suggestions.yaml(Map.of("GET /a", latency.estimate())))
                .isEqualTo("# GET /a: too few samples (3 of 20)\n");

        answer(20, 100);
        assertThat(suggestions.yaml(Map.of("GET /a", latency.estimate())))
                .contains("budget: 250ms", "too few samples to rely on");

        answer(100, 100);
        assertThat(suggestions.yaml(Map.of("GET /a", latency.estimate())))
                .contains("budget: 250ms")
                .doesNotContain("too few");
    }

    @Test
    void aBudgetThatIsTooTightIsToBeMeasuredInObserveMode() {
        for (int i = 0; i < 100; i++) {
            answer(3, 100);
            latency.troubled(now);
        }

        assertThat(new BudgetSuggestions(List.of(), "", path -> false).yaml(Map.of("GET /a", latency.estimate())))
                .isEqualTo("# GET /a: too many requests were stopped (100); measure it in observe mode\n");
    }

    /** At ten a second. */
    private void answer(int count, long millis) {
        for (int i = 0; i < count; i++) {
            now += 100 * MILLISECOND;
            latency.answered(now, millis * MILLISECOND);
        }
    }
}
