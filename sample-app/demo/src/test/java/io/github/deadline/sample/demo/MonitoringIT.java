package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.fixtures.Prometheus;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard and the alerts in docs/monitoring. */
class MonitoringIT {

    private static final Path FILES = Path.of(System.getProperty("sample.home"), "../docs/monitoring");
    private static final Path ALERTS = FILES.resolve("alerts.yml");
    private static final String BUDGET = "Deadline-Remaining-Ms";
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void everyAlertFiresInItsOwnTest() throws Exception {
        Path tests = FILES.resolve("alerts-test.yml");

        Prometheus.promtool("check", "rules", "--lint-fatal", ALERTS.toString());
        Prometheus.promtool("test", "rules", tests.toString());

        assertThat(find("alertname: (\\w+)", tests)).isNotEmpty().isEqualTo(find("alert: (\\w+)", ALERTS));
    }

    @Test
    void everyPanelAndEverySeriesThatAnAlertReadsHasDataFromTheShop(@TempDir Path folder) throws Exception {
        List<String> queries = new ArrayList<>(find("rate\\((.+?)\\[", ALERTS));
        JSON.readTree(FILES.resolve("dashboard.json").toFile()).findValuesAsText("expr").stream()
                .map(query -> query.replace("$job", ".+").replace("$__rate_interval", "1m"))
                .forEach(queries::add);
        assertThat(queries).hasSizeGreaterThan(20);
        Shop shop = RunningShops.H2.get();

        try (Prometheus prometheus = new Prometheus(
                folder,
                Map.of(
                        "gateway", shop.gateway().actuator("prometheus"),
                        "orders", shop.orders().actuator("prometheus"),
                        "inventory", shop.inventory().actuator("prometheus")))) {
            // A rate needs an event between two scrapes, and a gauge needs a scrape during one.
            await().atMost(Duration.ofMinutes(3)).pollInSameThread().untilAsserted(() -> {
                troubleCallers(shop);
                troubleThePool(shop);
                for (String query : List.copyOf(queries)) {
                    if (hadPositiveValue(prometheus, query)) {
                        queries.remove(query);
                    }
                }
                assertThat(queries).as("queries with no value above 0").isEmpty();
            });
        }
    }

    private static void troubleCallers(Shop shop) {
        Service inventory = shop.inventory();
        String price = shop.arena().event() + "/price";
        Http.get(shop.gateway(), shop.arena().quote(), BUDGET, "soon");
        Http.get(shop.gateway(), shop.arena().quote(), BUDGET, "0");
        Http.get(inventory, price, BUDGET, "0", "Deadline-Enforce", "false");
        shop.arena().become(Condition.DEAD);
        Http.get(inventory, price, BUDGET, "0", "Deadline-Enforce", "false");
        Http.get(inventory, price, BUDGET, "10000", "Deadline-Attempt", "2");
        shop.endFaults();
    }

    private static void troubleThePool(Shop shop) {
        shop.inventory().database(Duration.ofMillis(200), 1);
        Http.get(shop.inventory(), shop.arena().event(), BUDGET, "10", "Deadline-Enforce", "false");
        crowd(shop, Duration.ofMillis(700));
        // These are patient, so the queue stands for longer than the second between two scrapes.
        crowd(shop, Duration.ofSeconds(10));
        shop.endFaults();
    }

    private static void crowd(Shop shop, Duration budget) {
        Customers customers = new Customers(shop.inventory(), budget, Duration.ofSeconds(60));
        Stream.generate(() -> customers.get(shop.arena().event()))
                .limit(20)
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Looks at every scrape, since a gauge is back at 0 by the time that the trouble has ended. */
    private static boolean hadPositiveValue(Prometheus prometheus, String query) throws IOException {
        JsonNode answer = JSON.readTree(prometheus.query("count_over_time(((" + query + ") > 0)[2m:500ms])"));
        return !answer.requiredAt("/data/result").isEmpty();
    }

    private static List<String> find(String regex, Path file) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
