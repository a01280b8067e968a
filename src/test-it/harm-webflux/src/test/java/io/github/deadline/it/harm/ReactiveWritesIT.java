package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.ResponseEntity;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A chain that writes through clients which the starter does not cover is not cancelled half way. */
class ReactiveWritesIT {

    @RestController
    @RequestMapping("/{route}")
    static class Orders {

        private final DatabaseClient database;
        private final int redis;

        Orders(DatabaseClient database, @Value("${redis.port}") int redis) {
            this.database = database;
            this.redis = redis;
        }

        @PostMapping("/quick")
        Mono<Void> quick() {
            return insert("quick", "order");
        }

        @PostMapping("/two-inserts")
        Mono<Void> twoInserts(String id) {
            return insert(id, "order").then(Mono.delay(Duration.ofSeconds(3))).then(insert(id, "invoice"));
        }

        @PostMapping("/fails-under-lock")
        Mono<ResponseEntity<String>> failsUnderLock(String id) {
            return redis(id, "lock")
                    .then(database.sql("select pg_sleep(3)").then())
                    .then(database.sql("select 1 / 0").then())
                    .then(redis(id, "unlock"))
                    .thenReturn(ResponseEntity.ok("done"))
                    .onErrorResume(failure -> redis(id, "unlock")
                            .thenReturn(ResponseEntity.status(409).body("failed")));
        }

        private Mono<Void> insert(String id, String step) {
            return database.sql("insert into entry (id, step) values ($1, $2)")
                    .bind(0, id)
                    .bind(1, step)
                    .then();
        }

        private Mono<Void> redis(String id, String command) {
            return Mono.fromCallable(() -> {
                        Broker.write(redis, id, command, 0);
                        return command;
                    })
                    .subscribeOn(Schedulers.boundedElastic())
                    .then();
        }
    }

    private static Ledger ledger;
    private static Broker broker;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        broker = new Broker(ledger);
        Map<String, Object> settings = Map.of(
                "spring.r2dbc.url", ledger.database().url().replace("jdbc:", "r2dbc:"),
                "spring.r2dbc.username", ledger.database().user(),
                "redis.port", broker.port());
        app = new Twins(setup -> settings, List.of(Orders.class)).warmedBy("/quick");
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        broker.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void twoInsertsFarApartBothHappen(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/two-inserts?id=" + id), "order", "invoice");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aLockIsReleasedInOnErrorResume(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/fails-under-lock?id=" + id), 409, "lock", "unlock");
    }
}
