package io.github.deadline.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.github.deadline.fixtures.Engine;
import java.util.List;
import java.util.concurrent.FutureTask;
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
    private static final long SEED = Long.getLong("differential.seed", 1);

    static Stream<Engine> engines() {
        String only = System.getProperty("differential.engine");
        return only == null ? Stream.of(Engine.POSTGRESQL, Engine.MARIADB) : Stream.of(Engine.valueOf(only));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aHandlerCompletesOrChangesNothing(Engine engine) throws Exception {
        List<List<Handler>> waves = new Generator(SEED).waves(HANDLERS);
        List<Handler> handlers = waves.stream().flatMap(List::stream).toList();
        try (Deployment without = new Deployment(engine, false);
                Deployment with = new Deployment(engine, true)) {
            long began = System.nanoTime();
            // Both mostly sleep, so they run side by side.
            FutureTask<Observed> stockRun = new FutureTask<>(() -> without.run(waves));
            new Thread(stockRun, "stock").start();
            Observed starter = with.run(waves);
            Observed stock = stockRun.get();
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);

            assertSound(handlers, stock);
            Report report = new Report(handlers, stock, starter);
            System.out.printf(
                    "%s, seed %d, %d handlers in %d s: %s%n", engine, SEED, HANDLERS, seconds, report.tally());
            assertKeepsThePromise(report, starter);
        }
    }

    /** A handler that fails on stock Boot is this test's mistake, and would be compared with nothing. */
    private static void assertSound(List<Handler> handlers, Observed stock) {
        Report report = new Report(handlers, stock, stock);
        assertThat(report.violators())
                .as("On stock Boot: %s", report.examples())
                .isZero();
        assertThat(stock.failedBystanders())
                .as("failed bystanders on stock Boot")
                .isEmpty();
    }

    private static void assertKeepsThePromise(Report report, Observed starter) {
        assertSoftly(softly -> {
            softly.assertThat(report.violators()).as("%s", report.examples()).isZero();
            // A machine that stalls for half a second answers several cancels too late.
            softly.assertThat(report.knownLosses()).as("known losses").isLessThanOrEqualTo(4);
            softly.assertThat(starter.failedBystanders())
                    .as("failed bystanders")
                    .isEmpty();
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
