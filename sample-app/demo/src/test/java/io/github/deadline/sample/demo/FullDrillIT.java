package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Stages each fault in turn on one running shop, with calm traffic in between. What the reports said goes to
 * target/drill. It takes minutes, so only {@code mvn -Pdrill} runs it.
 */
@EnabledIfSystemProperty(named = "drill", matches = "true")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class FullDrillIT {

    private static final Duration WINDOW = Duration.ofSeconds(6);
    private static final Duration BUDGET = Duration.ofSeconds(1);

    /** The pool of four then serves 40 requests a second, and calm traffic uses a quarter of it. */
    private static final Duration USUAL_QUERY = Duration.ofMillis(100);

    private static final int CALM_PER_SECOND = 10;

    @AutoClose
    private static Shop shop;

    @AutoClose
    private static Alerts alerts;

    private static TestDatabase database;
    private static Customers customers;

    @BeforeAll
    static void openTheShop(@TempDir Path folder) throws Exception {
        database = TestDatabase.create(Engine.POSTGRESQL);
        Map<String, String> settings = new HashMap<>();
        database.springProperties().forEach((key, value) -> settings.put(key, value.toString()));
        settings.put("spring.http.client.read-timeout", "30s");
        settings.put("deadline.reporting.window", WINDOW.toSeconds() + "s");
        shop = new Shop(settings);
        shop.inventory().restart(Map.of("lab.drill", "true"));
        shop.warmUp(10);
        alerts = new Alerts(folder, shop.inventory(), WINDOW);
        customers = new Customers(shop.inventory(), BUDGET, Fault.PATIENCE);
    }

    /** Whatever the last fault was, the reports let go of it, and the pool learns what is usual. */
    @BeforeEach
    void calmDown() throws Exception {
        shop.recover();
        shop.inventory().database(USUAL_QUERY, Shop.POOL_SIZE);
        OnCall onCall = new OnCall(shop.inventory());
        try (AutoCloseable traffic = calmTraffic()) {
            eventually().during(WINDOW).untilAsserted(() -> {
                assertThat(onCall.verdict()).startsWith("healthy");
                assertThat(alerts.firing()).isEmpty();
            });
        }
    }

    @Test
    void aCalmRunIsGivenNoCause() throws Exception {
        assertNoCause();
    }

    @Test
    void soundTrafficBesideABusyProcessorIsGivenNoCause() throws Exception {
        AtomicBoolean busy = new AtomicBoolean(true);
        try (AutoCloseable rest = () -> busy.set(false)) {
            for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
                new Thread(() -> {
                            while (busy.get()) {
                                Thread.onSpinWait();
                            }
                        })
                        .start();
            }
            assertNoCause();
        }
    }

    private static void assertNoCause() throws Exception {
        OnCall onCall = new OnCall(shop.inventory());
        try (AutoCloseable traffic = calmTraffic()) {
            for (long end = System.nanoTime() + WINDOW.multipliedBy(2).toNanos();
                    end - System.nanoTime() > 0;
                    Thread.sleep(500)) {
                assertThat(onCall.verdict()).matches(Cause.NOT_THE_POOL);
                assertThat(alerts.firing()).isEmpty();
            }
        }
        assertThat(onCall.lines()).isEmpty();
        assertThat(onCall.recent()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theLogTheEndpointsAndTheAlertsNameTheCause(Fault fault) throws Exception {
        Cause cause = fault.cause;
        try (AutoCloseable staged = fault.stage(shop, database);
                AutoCloseable traffic = traffic(fault.perSecond, () -> fault.send(customers))) {
            OnCall onCall = new OnCall(shop.inventory());
            try {
                // The reports must stay right for a while, so that a passing guess does not count.
                eventually().during(WINDOW.dividedBy(2)).untilAsserted(() -> {
                    assertThat(onCall.verdict()).matches(cause.verdicts());
                    assertThat(alerts.firing())
                            .anyMatch(name -> name.matches(cause.alert()))
                            .allMatch(name -> name.matches(cause.alert() + "|" + cause.otherAlerts()));
                    onCall.assertNames(fault);
                });
                List<JsonNode> recent = onCall.recent();
                assertThat(recent)
                        .filteredOn(entry -> !OnCall.blames(entry, cause))
                        .as("requests put down to something else, as the odd one on a busy machine rightly is")
                        .hasSizeLessThanOrEqualTo(recent.size() / 10);
            } finally {
                record(fault, onCall);
            }
        }
    }

    private static void record(Fault fault, OnCall onCall) throws IOException {
        List<String> report = new ArrayList<>(List.of("Verdict: " + onCall.verdict(), "Alerts: " + alerts.firing()));
        report.addAll(onCall.lines());
        onCall.recent().forEach(entry -> report.add(entry.toString()));
        Files.write(Files.createDirectories(Path.of("target", "drill")).resolve(fault + ".txt"), report);
    }

    private static AutoCloseable calmTraffic() {
        return traffic(CALM_PER_SECOND, () -> customers.get(shop.arena().event() + "/price"));
    }

    /** Evenly spaced, so that chance makes no queue. */
    private static AutoCloseable traffic(int perSecond, Runnable send) {
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        Future<?> unused = sender.scheduleWithFixedDelay(send, 0, 1_000_000 / perSecond, TimeUnit.MICROSECONDS);
        return sender::shutdownNow;
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(45))
                .pollInterval(Duration.ofMillis(500))
                .pollInSameThread();
    }
}
