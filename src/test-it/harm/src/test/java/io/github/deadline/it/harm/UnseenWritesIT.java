package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Writes that the starter can only guess at. The cases take turns, since the signs that one leaves would protect
 * another.
 */
@Execution(ExecutionMode.SAME_THREAD)
class UnseenWritesIT {

    @EnableAsync
    static class Mailer {

        private final Journal journal;

        Mailer(Journal journal) {
            this.journal = journal;
        }

        @Async
        void queue(String id) {
            journal.add(id, "first");
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Orders {

        private final Journal journal;
        private final Mailer mailer;
        private final int broker;

        Orders(Journal journal, Mailer mailer, @Value("${broker.port}") int broker) {
            this.journal = journal;
            this.mailer = mailer;
            this.broker = broker;
        }

        @PostMapping("/late-acknowledgement")
        void lateAcknowledgement(String id) throws IOException {
            Broker.write(broker, id, "first", 700);
            journal.add(id, "second");
        }

        @PostMapping("/prompt-acknowledgement")
        void promptAcknowledgement(String id) throws IOException {
            Broker.write(broker, id, "first", 40);
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/publish")
        void publish(String id) throws IOException {
            Broker.write(broker, id, "event", 40);
            journal.read(0.1);
            journal.add(id, "row");
        }

        @PostMapping("/run-async")
        void runAsync(String id) {
            CompletableFuture.runAsync(() -> journal.add(id, "first")).join();
            journal.readSlowlyThenAdd(id, "second");
        }

        @PostMapping("/void-async")
        void voidAsync(String id) {
            mailer.queue(id);
            journal.readSlowlyThenAdd(id, "second");
        }

        /** Only the lines that the request's own thread takes are in the transaction. */
        @PostMapping("/parallel-stream")
        @Transactional
        void parallelStream(String id) {
            Stream.of("a", "b", "c", "d").parallel().forEach(line -> {
                journal.read(0.005);
                journal.add(id, line);
            });
            journal.readSlowlyThenAdd(id, "total");
        }
    }

    private static Ledger ledger;
    private static Broker broker;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        broker = new Broker(ledger);
        app = Apps.over(ledger).set("broker.port", broker.port()).start(Mailer.class, Orders.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        broker.close();
        ledger.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"late-acknowledgement", "prompt-acknowledgement"})
    void aWriteThroughASocketGetsItsRow(String path) throws Exception {
        assertFinishes(path, "first", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run-async", "void-async"})
    void anInsertOnAnotherThreadGetsItsSecondRow(String path) throws Exception {
        assertFinishes(path, "first", "second");
    }

    @Test
    void aParallelStreamGetsAllOfItsRows() throws Exception {
        assertFinishes("parallel-stream", "a", "b", "c", "d", "total");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aBurstLeavesARowForEachEvent(Setup setup) throws Exception {
        ledger.assertBurstIsWhole(setup, app.caller(setup), "/publish", 200, "event", "row");
    }

    private static void assertFinishes(String path, String... all) throws Exception {
        // The control leaves no signs, so it can run alongside.
        String control = Ledger.newId();
        CompletableFuture<Reply> stock = app.caller(Setup.STOCK).start("POST", "/" + path + "?id=" + control);
        ledger.assertFinishes(Setup.DEFAULTS, id -> app.caller(Setup.DEFAULTS).post("/" + path + "?id=" + id), all);
        ledger.assertAllOrNothing(Setup.STOCK, control, stock.join(), all);
    }
}
