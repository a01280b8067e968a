package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.HttpHeaders;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** What a request has written, or has not, travels between two services that both have the starter. */
@Execution(ExecutionMode.SAME_THREAD)
class TwoServicesIT {

    @RestController
    @RequestMapping("/{route}")
    static class Warehouse {

        private final Journal journal;

        Warehouse(Journal journal) {
            this.journal = journal;
        }

        @PostMapping("/reserve")
        @Transactional
        void reserve(String id, double seconds) {
            journal.read(seconds);
            journal.add(id, "reservation");
        }

        @PostMapping("/search")
        String search() {
            journal.read(0);
            return "found";
        }

        @PostMapping("/echo")
        String echo(@RequestHeader HttpHeaders headers) {
            return "finish=" + headers.getFirst("Deadline-Finish") + " budget="
                    + headers.getFirst("Deadline-Remaining-Ms");
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Shop {

        private final Journal journal;
        private final RestClient warehouse;
        private final AsyncTaskExecutor executor;

        Shop(
                Journal journal,
                RestClient.Builder builder,
                AsyncTaskExecutor executor,
                @Value("${callee.origin}") String origin) {
            this.journal = journal;
            this.warehouse = builder.baseUrl(origin).build();
            this.executor = executor;
        }

        @PostMapping("/order")
        void order(@PathVariable String route, String id) {
            journal.add(id, "order");
            call(route, "/reserve?seconds=0.16&id=" + id);
        }

        @PostMapping("/order-in-background")
        void orderInBackground(@PathVariable String route, String id) {
            executor.execute(() -> call(route, "/reserve?seconds=1&id=" + id));
            // The call leaves while the request still has its deadline.
            journal.read(0.1);
        }

        @PostMapping("/search-then-order")
        void searchThenOrder(@PathVariable String route, String id, double seconds) {
            call(route, "/search");
            journal.read(seconds);
            journal.add(id, "order");
        }

        @PostMapping("/commit-then-echo")
        String commitThenEcho(@PathVariable String route) {
            journal.add("echo", "order");
            return call(route, "/echo");
        }

        private String call(String route, String path) {
            return warehouse.post().uri("/" + route + path).retrieve().body(String.class);
        }
    }

    /** A pause of the machine looks like an unseen write, and rightly makes the starter more careful. */
    private static final int TRIES = 5;

    private static Ledger ledger;
    private static Twins warehouse;
    private static Twins shop;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        warehouse = Apps.over(ledger).pool(2).start(Warehouse.class);
        shop = Apps.over(ledger)
                .calling(warehouse)
                .start(Shop.class)
                .warmedBy("/order?id=warm")
                .warmedBy("/search-then-order?id=warm&seconds=0");
    }

    @AfterAll
    static void stop() throws Exception {
        shop.close();
        warehouse.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aBusyCalleeShedsNoCallThatFollowsACommit(Setup setup) throws Exception {
        ledger.assertBurstIsWhole(setup, shop.caller(setup), "/order", 40, "order", "reservation");
    }

    @ParameterizedTest
    @EnumSource
    void aCalleeFinishesWorkThatNobodyWaitsFor(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> shop.caller(setup).post("/order-in-background?id=" + id), "reservation");
    }

    @ParameterizedTest
    @EnumSource
    void aCallAfterACommitAsksToFinishInPlaceOfABudget(Setup setup) {
        assertThat(shop.caller(setup).patient().post("/commit-then-echo").body())
                .isEqualTo(setup == Setup.STOCK ? "finish=null budget=null" : "finish=true budget=null");
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatOnlyReadsSaysSo(Setup setup) {
        List<Reply> replies = Stream.generate(
                        () -> warehouse.caller(setup).patient().post("/search"))
                .limit(TRIES)
                .toList();

        assertThat(replies).extracting(Reply::body).containsOnly("found");
        assertThat(replies)
                .extracting(reply -> reply.header("Deadline-Effects"))
                .contains(setup == Setup.STOCK ? "" : "none");
    }

    @ParameterizedTest
    @EnumSource
    void theCallerOfAPostThatOnlyReadsCanStillBeStopped(Setup setup) {
        boolean stopped = false;
        for (int tries = setup == Setup.STOCK ? 1 : TRIES; tries > 0 && !stopped; tries--) {
            String id = Ledger.newId();
            Reply reply = shop.caller(setup).post("/search-then-order?seconds=1.2&id=" + id);
            ledger.assertAllOrNothing(setup, id, reply, "order");
            stopped = reply.header("Deadline-Exceeded").equals("sql");
        }
        assertThat(stopped).isEqualTo(setup != Setup.STOCK);
    }
}
