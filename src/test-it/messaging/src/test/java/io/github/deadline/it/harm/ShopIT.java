package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.test.DeadlineCoverage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests over HTTP, to the shop with the starter and to its stock twin. */
class ShopIT {

    private final Running shop = Running.shop();
    private final String id = Ledger.newId();

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aWriteThatIsAcknowledgedLateIsFollowedByItsRow(String method) throws Exception {
        record Order(Technology over, Setup setup, String id, Future<Reply> reply) {}
        List<Order> orders = new ArrayList<>();
        ExecutorService callers = Executors.newCachedThreadPool();
        try {
            for (Technology over : Technology.values()) {
                shop.servers.link(over).silence();
                for (Setup setup : List.of(Setup.STOCK, Setup.NO_GUESSES)) {
                    String order = Ledger.newId();
                    String path = "/order?over=" + over + "&id=" + order;
                    orders.add(new Order(
                            over,
                            setup,
                            order,
                            callers.submit(() -> shop.twins.caller(setup).admitted(method, path))));
                }
            }
            orders.forEach(order -> Inbox.awaitArrival("began " + order.id()));
            Thread.sleep(2 * Caller.SHORT_MILLIS);
        } finally {
            Stream.of(Technology.values())
                    .forEach(over -> shop.servers.link(over).restore());
            callers.shutdown();
        }

        for (Order order : orders) {
            assertThat(order.reply().get().status())
                    .as("%s: %s", order, order.reply().get())
                    .isEqualTo(200);
            shop.awaitWritten(order.over(), order.id());
            assertThat(shop.twins.context(order.setup()).getBean(Shop.class).hasRow(order.id()))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /stock", "GET /price", "POST /stock"})
    void aStalledReadEndsWhileTheStockTwinWaits(String route) throws Exception {
        String method = route.split(" ")[0];
        String path = route.split(" ")[1] + "?id=" + id;
        Caller caller = shop.twins.caller(Setup.DEFAULTS);
        caller.patient().admitted(method, path);
        CompletableFuture<Reply> stock;
        try (AutoCloseable stall = shop.stall(Technology.REDIS)) {
            stock = shop.twins.caller(Setup.STOCK).start(method, path);
            // A pause of the machine can look like a vendor's SDK, and then lets a POST wait.
            await().dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(caller.start(method, path))
                            .succeedsWithin(Duration.ofSeconds(4))
                            .satisfies(reply -> {
                                assertThat(reply.status()).isEqualTo(504);
                                assertThat(reply.header("Deadline-Exceeded")).isEqualTo("redis");
                                assertThat(reply.header("Deadline-Effects")).isEqualTo("none");
                            }));
            assertThat(stock).isNotDone();
        }
        assertThat(stock.get().status()).isEqualTo(200);
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aHandlerThatFinishesLateKeepsItsAnswerAndItsSession(Setup setup) {
        Caller caller = shop.twins.caller(setup);
        // A pause of the machine can end the session's look-up, before the handler has changed anything.
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(20))
                .untilAsserted(() -> {
                    String cookie = caller.patient()
                            .get("/visit?millis=0")
                            .header("Set-Cookie")
                            .split(";")[0];

                    Reply late = caller.get("/visit?millis=" + (Caller.SHORT_MILLIS + 100), "Cookie", cookie);

                    assertThat(late.status()).as("%s", late).isEqualTo(200);
                    assertThat(caller.patient().get("/visits", "Cookie", cookie).body())
                            .isEqualTo("2");
                });
    }

    @Test
    void aStalledSessionStoreEndsTheRequest() throws Exception {
        Caller caller = shop.twins.caller(Setup.DEFAULTS);
        String cookie =
                caller.patient().get("/visit?millis=0").header("Set-Cookie").split(";")[0];

        try (AutoCloseable stall = shop.stall(Technology.REDIS)) {
            assertThat(caller.start("GET", "/visits", "Cookie", cookie))
                    .succeedsWithin(Duration.ofSeconds(8))
                    .satisfies(
                            reply -> assertThat(reply.status()).as("%s", reply).isEqualTo(504));
        }
    }

    @Test
    void everyClientIsCoveredAndNoneIsInDoubt() {
        DeadlineCoverage.assertNoGaps(shop.application());
        assertThat(shop.bean(CoverageReport.class).beans())
                .containsKeys(
                        "redisConnectionFactory",
                        "kafkaProducerFactory",
                        "transactedKafka",
                        "rabbitConnectionFactory",
                        "jmsConnectionFactory",
                        "mailSender")
                .doesNotContainKeys("Lettuce", "Kafka", "RabbitMQ", "JMS", "mail");
    }
}
