package io.github.deadline.differential;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.github.deadline.fixtures.Engine;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the same random handlers on stock Boot and with the starter under its default settings. Each must complete, or
 * be stopped having changed nothing, and leave nothing behind. {@code -Ddifferential.handlers},
 * {@code -Ddifferential.seed} and {@code -Ddifferential.engine} choose a larger or another run. A seed fixes the
 * handlers and their budgets, but not how their threads interleave.
 */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class DifferentialTests {

    private static final int HANDLERS = Integer.getInteger("differential.handlers", 640);

    static Stream<Engine> engines() {
        String only = System.getProperty("differential.engine");
        return only == null ? Stream.of(Engine.POSTGRESQL, Engine.MARIADB) : Stream.of(Engine.valueOf(only));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aHandlerCompletesOrChangesNothing(Engine engine) throws Exception {
        List<List<Handler>> waves = new Generator(Comparison.SEED, List.of()).waves(HANDLERS);
        Report report = Comparison.run(engine, waves, new SqlOnly(), new SqlOnly());

        assertSoftly(softly -> {
            // A busy machine turns more away, and its pauses look like unseen writes, so the floors are low.
            int begun = HANDLERS - report.count(Report.TURNED_AWAY);
            softly.assertThat(begun).as("handlers that began").isGreaterThanOrEqualTo(HANDLERS / 5);
            softly.assertThat(report.count(Report.STOPPED_GET))
                    .as(Report.STOPPED_GET)
                    .isGreaterThanOrEqualTo(begun / 50);
            softly.assertThat(report.count(Report.STOPPED_POST))
                    .as(Report.STOPPED_POST)
                    .isGreaterThanOrEqualTo(begun / 50);
            softly.assertThat(report.count(Report.FINISHED_LATE))
                    .as(Report.FINISHED_LATE)
                    .isGreaterThanOrEqualTo(begun / 10);
        });
    }
}
