package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an engineer on call, or one who rolls the starter out, sees of the running shop. */
class OperatingIT {

    private static final String BUDGET = "Deadline-Remaining-Ms";

    private final Shop shop = RunningShops.H2.get();
    private final Service inventory = shop.inventory();
    private final String event = shop.arena().event();

    @AfterEach
    void enforceAgain() {
        inventory.ask("DELETE", "deadline", "");
    }

    @Test
    void aSwitchToObserveModeSparesASlowQueryAndCountsIt() throws IOException {
        inventory.database(Duration.ofSeconds(20), Shop.POOL_SIZE);
        assertThat(Http.get(inventory, event, BUDGET, "2000")).isEqualTo(504);

        inventory.ask("POST", "deadline", "{\"mode\": \"observe\"}");
        inventory.database(Duration.ofMillis(2_500), Shop.POOL_SIZE);

        assertThat(Http.get(inventory, event, BUDGET, "2000")).isEqualTo(200);
        await().untilAsserted(() -> assertThat(read("deadline").at("/total/wouldHaveStopped"))
                .asString()
                .contains("cut in sql, then succeeded"));
        await().untilAsserted(() -> assertThat(read("poolwait")
                        .at("/pools/dataSource/heldAfterDeadlineMs")
                        .asDouble())
                .isGreaterThan(400));
        await().untilAsserted(() -> assertThat(inventory.log())
                .contains("Deadlines in enforce mode", "The mode was switched to observe")
                .containsPattern("GET /events/\\{id}: The budget of 2000 ms ran out in phase sql \\(.*sql \\d+ ms"));
    }

    @Test
    void theDeadlineEndpointShowsCoverageAndSuggestsBudgets() throws IOException {
        for (int i = 0; i < 30; i++) {
            Http.get(inventory, event, BUDGET, "30000");
        }

        JsonNode report = read("deadline");

        assertThat(report.get("coverage").findValuesAsText("kind")).contains("pool", "executor", "retry");
        assertThat(report.get("coverage").findValuesAsText("level")).containsOnly("enforced");
        assertThat(report.get("suggestedBudgets").asText()).contains("- pattern: '/events/{id}'");
    }

    @Test
    void aReplySaysWhereItsTimeWent() {
        assertThat(Http.header(inventory, event + "/price", "Server-Timing"))
                .contains("pool;dur=", "sql;dur=", "http;desc=\"arena\";dur=", "rest;dur=");
    }

    @Test
    void poolwaitExplainsAQueue() {
        inventory.database(Duration.ofMillis(20), 1);
        Customers customers = new Customers(inventory, Duration.ofSeconds(30), Duration.ofSeconds(60));

        // The window also holds the calm borrowers of other tests, for up to a minute.
        await().atMost(Duration.ofMinutes(3)).pollInSameThread().untilAsserted(() -> {
            Stream.generate(() -> customers.get(event)).limit(30).toList().forEach(CompletableFuture::join);
            JsonNode pool = read("poolwait").at("/pools/dataSource");
            assertThat(pool.at("/verdict/cause").asText()).isIn("more-traffic", "slower-queries", "saturated");
            assertThat(pool.at("/waitMs/max").asDouble()).isGreaterThan(100);
            assertThat(pool.get("topRoutes").has("GET /events/{id}")).isTrue();
        });
    }

    private JsonNode read(String endpoint) throws IOException {
        return new ObjectMapper().readTree(inventory.read(endpoint));
    }
}
