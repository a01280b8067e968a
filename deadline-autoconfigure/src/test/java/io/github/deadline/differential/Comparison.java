package io.github.deadline.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.github.deadline.fixtures.Engine;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the same random handlers on stock Boot and with the starter, and holds the second run to the promise. */
public final class Comparison {

    static final long SEED = Long.getLong("differential.seed", 1);

    private Comparison() {}

    /** The handlers mix {@code operations} with SQL, HTTP, sockets, threads and caches. */
    public static void withClients(List<? extends Operation> operations, Backends ofStock, Backends ofStarter)
            throws Exception {
        int handlers = Integer.getInteger("differential.handlers", 160);
        Generator generator = new Generator(SEED, operations);
        List<List<Handler>> waves = Stream.concat(Stream.of(generator.warmUp()), generator.waves(handlers).stream())
                .toList();
        Report report = run(Engine.POSTGRESQL, waves, ofStock, ofStarter);

        // Slow links and a busy machine leave few handlers free to stop, so these only show that both paths ran.
        assertThat(report.count(Report.STOPPED_GET) + report.count(Report.STOPPED_POST))
                .as("stopped in the handler")
                .isPositive();
        assertThat(report.count(Report.FINISHED_LATE)).as(Report.FINISHED_LATE).isPositive();
    }

    static Report run(Engine engine, List<List<Handler>> waves, Backends ofStock, Backends ofStarter) throws Exception {
        List<Handler> handlers = waves.stream().flatMap(List::stream).toList();
        try (Deployment without = new Deployment(engine, false, ofStock);
                Deployment with = new Deployment(engine, true, ofStarter)) {
            long began = System.nanoTime();
            // Both mostly sleep, so they run side by side.
            FutureTask<Void> stockRun = new FutureTask<>(() -> {
                without.run(waves);
                return null;
            });
            new Thread(stockRun, "stock").start();
            with.run(waves);
            stockRun.get();
            // Neither may end sooner, since that closes Reactor Netty's connections for the whole JVM.
            Observed stock = without.observe();
            Observed starter = with.observe();
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);

            assertSound(handlers, stock);
            Report report = new Report(handlers, stock, starter);
            System.out.printf(
                    "%s, seed %d, %d handlers in %d s: %s%n", engine, SEED, handlers.size(), seconds, report.tally());
            assertKeepsThePromise(report, starter);
            return report;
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
        });
    }
}
