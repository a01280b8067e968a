package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class FiguresTest {

    private final FakeClock clock = new FakeClock();
    private final BudgetRuntime runtime = TestBudgets.runtime(clock);
    private final RetryAmplificationEndpoint endpoint = new RetryAmplificationEndpoint(clock, Duration.ofMinutes(1));
    private final RequestState request = TestBudgets.get(runtime, 100).request();

    @Test
    void retriesAreKeptApartFromFanOut() {
        for (int call = 0; call < 4; call++) {
            endpoint.attemptSent("stock", request, false);
        }
        endpoint.attemptSent("stock", request, true);
        endpoint.retryVetoed("stock", "budget");

        assertThat(endpoint.report().dependencies().get("stock"))
                .isEqualTo(new RetryAmplificationEndpoint.View(4, 5, 1.25, 5, 1, Map.of("budget", 1L)));
    }

    @Test
    void oldFiguresSlideOutOfTheWindow() {
        endpoint.attemptSent("stock", request, false);
        clock.advance(Duration.ofSeconds(45));
        endpoint.attemptSent("stock", request, false);
        assertThat(endpoint.report().dependencies().get("stock").calls()).isEqualTo(2);

        clock.advance(Duration.ofSeconds(20));

        assertThat(endpoint.report().dependencies().get("stock").calls()).isEqualTo(1);
    }

    @Test
    void endlessNamesLeaveMetersAndFiguresBoundedAndLoseNoCount() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        DeadlineMeters meters = new DeadlineMeters(registry);

        for (int host = 0; host < 100_000; host++) {
            meters.attemptSent("host-" + host, request, false);
            endpoint.attemptSent("host-" + host, request, false);
        }

        assertThat(registry.getMeters()).hasSize(ByName.MOST_NAMES + 1);
        assertThat(endpoint.report().dependencies()).hasSize(ByName.MOST_NAMES + 1);
        assertThat(endpoint.report().dependencies().get(ByName.OTHER).calls()).isEqualTo(100_000 - ByName.MOST_NAMES);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aFloodOfExpiriesLogsAFewLinesAndCountsTheRest(CapturedOutput output) {
        ExpiryLog log = new ExpiryLog(clock, new ApplicationFrames(List.of()));
        var expiry = Expiries.expired(Phase.POOL, Duration.ofMillis(123), "", null);

        for (int i = 0; i < 1_000; i++) {
            log.expired(request, expiry);
        }
        clock.advanceMillis(1_000);
        log.expired(request, expiry);

        assertThat(output.getOut().lines().filter(line -> line.contains("123 ms")))
                .hasSize(6);
        assertThat(output).contains("995 more since the last line");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void refusalsDoNotCrowdOutAnExpiry(CapturedOutput output) {
        ExpiryLog log = new ExpiryLog(clock, new ApplicationFrames(List.of()));
        for (int i = 0; i < 100; i++) {
            log.expired(request, Expiries.refused(Phase.POOL, Duration.ofMillis(123), "a long queue"));
        }

        log.expired(request, Expiries.expired(Phase.SQL, Duration.ofMillis(456), "", null));

        assertThat(output.getOut().lines().filter(line -> line.contains("a long queue")))
                .hasSize(5);
        assertThat(output).contains("456 ms");
    }

    @Test
    void aFailingSubscriberHarmsNeitherTheSenderNorTheOthers() {
        Broadcast broadcast = new Broadcast(new CoverageReport());
        broadcast.subscribe(new Events() {
            @Override
            public void retryVetoed(String dependency, String reason) {
                throw new IllegalStateException("expected by the test");
            }
        });
        broadcast.subscribe(endpoint);

        broadcast.retryVetoed("stock", "budget");

        assertThat(endpoint.report().dependencies().get("stock").vetoed()).isOne();
    }

    @Test
    void theSummaryNamesTheGaps() {
        CoverageReport report = new CoverageReport();
        report.put("dataSource", Coverage.enforced(Coverage.Kind.POOL));
        report.put("legacyClient", Coverage.headerOnly("its transport is unknown", "use a known one"));

        assertThat(report.summary()).startsWith("1 of 2 ").endsWith("legacyClient");
    }
}
