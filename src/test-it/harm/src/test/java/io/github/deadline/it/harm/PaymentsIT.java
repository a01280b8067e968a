package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

/** Rows and calls to a payment service stay together. */
class PaymentsIT {

    @Configuration(proxyBeanMethods = false)
    static class Clients {

        @Bean
        RestClient payments(RestClient.Builder builder, @Value("${payments.origin}") String origin) {
            return builder.baseUrl(origin).build();
        }

        @Bean
        Retry retry() {
            return Retry.of(
                    "payments",
                    RetryConfig.custom().waitDuration(Duration.ofMillis(50)).build());
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Checkout {

        private final Journal journal;
        private final RestClient payments;
        private final Retry retry;
        private final AsyncTaskExecutor executor;

        Checkout(Journal journal, RestClient payments, Retry retry, AsyncTaskExecutor executor) {
            this.journal = journal;
            this.payments = payments;
            this.retry = retry;
            this.executor = executor;
        }

        @PostMapping("/pay")
        void pay(String id, int millis) {
            journal.add(id, "order");
            call("charge", id, millis);
            journal.add(id, "receipt");
        }

        @PostMapping("/pay-in-transaction")
        @Transactional
        void payInTransaction(String id, int millis) {
            pay(id, millis);
        }

        @PostMapping("/put-with-retry")
        void putWithRetry(String id) {
            journal.add(id, "order");
            retry.executeRunnable(
                    () -> payments.put().uri("/busy-once/{id}/0", id).retrieve().toBodilessEntity());
        }

        @PostMapping("/side-by-side")
        void sideBySide(String id) {
            CompletableFuture<Void> charge = executor.submitCompletable(() -> call("charge", id, 1200));
            journal.readSlowlyThenAdd(id, "order");
            charge.join();
        }

        @PostMapping("/records-failure")
        ResponseEntity<String> recordsFailure(String id) {
            try {
                call("bad-gateway", id, 1000);
                return ResponseEntity.ok("paid");
            } catch (HttpServerErrorException e) {
                journal.add(id, "failure");
                return ResponseEntity.status(402).body("not paid");
            }
        }

        private void call(String action, String id, int millis) {
            payments.post()
                    .uri("/{action}/{id}/{millis}", action, id, millis)
                    .retrieve()
                    .toBodilessEntity();
        }
    }

    private static Ledger ledger;
    private static Payments payments;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        payments = new Payments(ledger);
        app = Apps.over(ledger)
                .set("payments.origin", payments.origin())
                .start(Clients.class, Checkout.class)
                .warmedBy("/pay-in-transaction?id=warm&millis=0");
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        payments.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void aSlowPaymentBetweenTwoInsertsIsAwaited(Setup setup) throws Exception {
        ledger.assertFinishes(
                setup, id -> app.caller(setup).post("/pay?millis=3000&id=" + id), "order", "charge", "receipt");
    }

    @ParameterizedTest
    @EnumSource
    void aSlowPaymentInATransactionKeepsItsOrder(Setup setup) throws Exception {
        ledger.assertFinishes(
                setup,
                id -> app.caller(setup).post("/pay-in-transaction?millis=3000&id=" + id),
                "order",
                "charge",
                "receipt");
    }

    @ParameterizedTest
    @EnumSource
    void theApplicationRetriesAPutAfterACommit(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/put-with-retry?id=" + id), "order", "charge");
    }

    @ParameterizedTest
    @EnumSource
    void aPaymentAndAnInsertSideBySideBothHappen(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> app.caller(setup).post("/side-by-side?id=" + id), "order", "charge");
    }

    @ParameterizedTest
    @EnumSource
    void aLateFailureIsRecordedInCatch(Setup setup) throws Exception {
        ledger.assertFinishes(
                setup, id -> app.caller(setup).post("/records-failure?id=" + id), 402, "attempt", "failure");
    }
}
