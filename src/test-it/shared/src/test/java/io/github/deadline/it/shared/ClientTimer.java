package io.github.deadline.it.shared;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integrations;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.beans.factory.BeanFactory;

/** Prints the rows of the technologies' benchmark, from one application on stock Boot and with the starter. */
public record ClientTimer(BeanFactory stock, BeanFactory starter) {

    private static final int SMALL = 100;
    private static final int LARGE = 100_000;
    private static final Duration AMPLE = Duration.ofSeconds(60);
    private static final Duration SHORT = Duration.ofMillis(100);
    private static final int CUTS = 30;
    private static final int LONGEST_WARM_UP_SECONDS = 40;

    /** One call that carries about so many bytes. */
    public interface Operation {
        void run(int bytes) throws Exception;
    }

    public void printCost(String name, Function<BeanFactory, Operation> client) throws Exception {
        Operation plain = client.apply(stock);
        Operation bounded = client.apply(starter);
        warmUp(plain, bounded);
        String small = compare(plain, bounded, SMALL, 3);
        compare(plain, bounded, LARGE, 1);
        System.out.printf("| %s | %s | %s |%n", name, small, compare(plain, bounded, LARGE, 2));
    }

    /** {@code stalled} is a read, through the starter's application, that its server does not answer. */
    public void printLateness(String name, ThrowingCallable stalled) throws InterruptedException {
        List<Long> late = new ArrayList<>();
        for (int cut = 0; cut < CUTS; cut++) {
            long start = System.nanoTime();
            try (InboundScope request = request(SHORT)) {
                assertThatThrownBy(() -> {
                            try {
                                stalled.call();
                            } finally {
                                late.add(System.nanoTime() - start - SHORT.toNanos());
                            }
                        })
                        .matches(Deadlines::isExceeded);
            }
            // The server's clean-up would share the cores with the next read.
            Thread.sleep(50);
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f ms | %.1f ms |%n",
                name,
                quantile(late, 0.5) / 1e6,
                quantile(late, 0.9) / 1e6);
    }

    /** Code that runs once in a call is compiled last, and until then its cost is several times too high. */
    private void warmUp(Operation plain, Operation bounded) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int second = 0, calm = 0; second < LONGEST_WARM_UP_SECONDS && calm < 3; second++) {
            long compiled = compiler.getTotalCompilationTime();
            compare(plain, bounded, SMALL, 1);
            calm = compiler.getTotalCompilationTime() - compiled < 20 ? calm + 1 : 0;
        }
    }

    /** The two take turns at going first, and are compared call by call, so that drift and noise hit both alike. */
    private String compare(Operation plain, Operation bounded, int bytes, int seconds) throws Exception {
        List<Long> stockTimes = new ArrayList<>();
        List<Long> added = new ArrayList<>();
        long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
        for (boolean stockFirst = true; System.nanoTime() - end < 0; stockFirst = !stockFirst) {
            long first = stockFirst ? time(plain, bytes) : timeInRequest(bounded, bytes);
            long second = stockFirst ? timeInRequest(bounded, bytes) : time(plain, bytes);
            stockTimes.add(stockFirst ? first : second);
            added.add(stockFirst ? second - first : first - second);
        }
        double base = quantile(stockTimes, 0.5);
        double extra = quantile(added, 0.5);
        return String.format(Locale.ROOT, "%,.0f µs | %+,.1f µs, %+.1f%%", base / 1e3, extra / 1e3, 100 * extra / base);
    }

    private long timeInRequest(Operation operation, int bytes) throws Exception {
        try (InboundScope request = request(AMPLE)) {
            return time(operation, bytes);
        }
    }

    private static long time(Operation operation, int bytes) throws Exception {
        long start = System.nanoTime();
        operation.run(bytes);
        return System.nanoTime() - start;
    }

    private InboundScope request(Duration budget) {
        Map<String, String> headers = Map.of("Deadline-Remaining-Ms", Long.toString(budget.toMillis()));
        return starter.getBean(Integrations.class).named("benchmark").receive("benchmark", true, headers::get);
    }

    private static double quantile(List<Long> samples, double fraction) {
        return samples.stream().sorted().toList().get((int) (samples.size() * fraction));
    }
}
