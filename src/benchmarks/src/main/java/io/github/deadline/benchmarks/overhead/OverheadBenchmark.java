package io.github.deadline.benchmarks.overhead;

import io.github.deadline.benchmarks.overhead.Load.Sample;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * A route with and without the starter. Arguments: a {@link Workload}, {@code servlet} or {@code reactive} (both by
 * default), and the seconds of warm-up and of measurement.
 *
 * <p>The gap is smaller than that between two JVMs or two minutes on a shared machine. So all cases share one JVM and
 * take short turns in a shuffled order, and each turn is compared with stock's in the same round.
 */
public final class OverheadBenchmark {

    private static final Duration TURN = Duration.ofMillis(100);
    private static final String DEADLINE = "Deadline-Remaining-Ms: 5000";

    /** As long as the deadline header, so that every case parses as much. */
    private static final String PADDING = "X-Unrelated-Header-Ms: 5000";

    private record Case(String name, Load load, List<Sample> samples) {

        Case(String name, ConfigurableApplicationContext app, Workload workload, String header) throws IOException {
            this(
                    name,
                    new Load(
                            app.getEnvironment().getRequiredProperty("local.server.port", Integer.class),
                            workload,
                            header),
                    new ArrayList<>());
        }
    }

    private OverheadBenchmark() {}

    public static void main(String[] args) throws IOException {
        Duration warmUp = Duration.ofSeconds(args.length > 2 ? Long.parseLong(args[2]) : 35);
        Duration measurement = Duration.ofSeconds(args.length > 3 ? Long.parseLong(args[3]) : 25);
        Workload workload = args.length > 0 ? Workload.valueOf(args[0].toUpperCase(Locale.ROOT)) : Workload.TRIVIAL;
        for (String stack : args.length > 1 ? List.of(args[1]) : List.of("servlet", "reactive")) {
            run(WebApplicationType.valueOf(stack.toUpperCase(Locale.ROOT)), workload, warmUp, measurement);
        }
    }

    private static void run(WebApplicationType stack, Workload workload, Duration warmUp, Duration measurement)
            throws IOException {
        try (ConfigurableApplicationContext stock = TrivialApp.start(stack, workload, false);
                ConfigurableApplicationContext control = TrivialApp.start(stack, workload, false);
                ConfigurableApplicationContext starter = TrivialApp.start(stack, workload, true)) {
            List<Case> cases = List.of(
                    new Case("Stock", stock, workload, DEADLINE),
                    new Case("Stock again, for the noise", control, workload, DEADLINE),
                    new Case("Starter, no deadline", starter, workload, PADDING),
                    new Case("Starter, with a deadline", starter, workload, DEADLINE));
            takeTurns(cases, warmUp);
            cases.forEach(each -> each.samples.clear());
            takeTurns(cases, measurement);

            long meters = starter.getBean(MeterRegistry.class).getMeters().stream()
                    .filter(meter -> meter.getId().getName().startsWith("deadline."))
                    .count();
            System.out.printf(
                    "%n%s: medians of %d rounds, %d deadline meters%n%n",
                    stack, cases.get(0).samples.size(), meters);
            System.out.println("| Case | Requests/s | Against stock | CPU µs | Added µs | Added bytes |");
            System.out.println("|---|--:|--:|--:|--:|--:|");
            for (Case each : cases) {
                print(each, cases.get(0));
                each.load.close();
            }
        }
    }

    private static void takeTurns(List<Case> cases, Duration length) throws IOException {
        List<Case> order = new ArrayList<>(cases);
        Random random = new Random(1);
        for (long round = length.dividedBy(TURN) / cases.size(); round > 0; round--) {
            Collections.shuffle(order, random);
            for (Case each : order) {
                try {
                    each.samples.add(each.load.run(TURN));
                } catch (IOException failure) {
                    throw new IOException("The case '" + each.name + "' failed", failure);
                }
            }
        }
    }

    private static void print(Case each, Case stock) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f | %+.1f%% | %.1f | %+.1f | %+,.0f |%n",
                each.name,
                median(each, stock, (own, base) -> own.perSecond()),
                median(each, stock, (own, base) -> 100 * (own.perSecond() / base.perSecond() - 1)),
                median(each, stock, (own, base) -> own.cpuMicros()),
                median(each, stock, (own, base) -> own.cpuMicros() - base.cpuMicros()),
                median(each, stock, (own, base) -> own.bytes() - base.bytes()));
    }

    private static double median(Case each, Case stock, ToDoubleBiFunction<Sample, Sample> figure) {
        double[] sorted = IntStream.range(0, each.samples.size())
                .mapToDouble(round -> figure.applyAsDouble(each.samples.get(round), stock.samples.get(round)))
                .sorted()
                .toArray();
        return sorted[sorted.length / 2];
    }
}
