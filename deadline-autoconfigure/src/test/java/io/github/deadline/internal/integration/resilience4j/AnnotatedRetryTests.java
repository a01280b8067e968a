package io.github.deadline.internal.integration.resilience4j;

import static io.github.deadline.testing.FakeCalls.under;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.resilience4j.AnnotatedApp.Service;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.testing.FakeCalls;
import io.github.deadline.testing.FakeCalls.Failed;
import io.github.deadline.testing.FakeCalls.Reply;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import reactor.core.publisher.Mono;

@SpringBootTest(classes = AnnotatedApp.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
class AnnotatedRetryTests {

    private final FakeCalls calls = new FakeCalls("keyed.idempotency-keys=true");

    @Autowired
    private Service service;

    @Autowired
    private RetryRegistry registry;

    @Test
    void aVetoShowsInResilience4jsMeters(@Autowired MeterRegistry meters) {
        assertThatThrownBy(() ->
                        under(calls.request(1_000), () -> service.retried(() -> calls.send("POST stock", 500))))
                .isInstanceOf(Failed.class);

        assertThat(calls.sent).hasSize(1);
        assertThat(meters.get("resilience4j.retry.calls")
                        .tags("name", "metered", "kind", "failed_without_retry")
                        .functionCounter()
                        .count())
                .isOne();
    }

    @Test
    void laterAttemptsOfAFutureKeepTheDeadline() {
        CompletableFuture<Integer> result = under(
                calls.request(1_000),
                () -> service.retriedFuture(() -> {
                    calls.clock.advanceMillis(100);
                    return CompletableFuture.failedFuture(catchThrowable(() -> calls.send("GET stock", 500)));
                }));

        assertThat(result).failsWithin(ofSeconds(10));
        assertThat(calls.header("Deadline-Remaining-Ms")).containsExactly("895", "795", "695");
    }

    @Test
    void aMonoIsVetoedUnderItsSubscribersBudget() {
        Budget budget = calls.request(1_000, 2);
        Mono<Integer> retried = service.retriedMono(failing("GET stock"));

        assertThatThrownBy(retried.contextWrite(context -> ReactiveBudgets.with(context, budget))::block)
                .isInstanceOf(Failed.class);

        assertThat(calls.vetoes).containsExactly("stock retried-above");
    }

    @Test
    void theOperatorIsVetoedUnderTheThreadsBudget() {
        RetryOperator<Integer> operator = RetryOperator.of(registry.retry("thrice"));

        catchThrowable(() -> under(calls.request(1_000), failing("POST stock").transformDeferred(operator)::block));

        assertThat(calls.vetoes).containsExactly("stock unkeyed-write");
    }

    @Test
    void eachKindOfMethodKeepsAWritesKeyWithNoDeadline(@Autowired Application context) throws Exception {
        Supplier<Integer> write = () -> calls.send("POST keyed", 500);
        List<ThrowingCallable> kinds = List.of(
                () -> service.retriedThrice(write),
                () -> service.retriedFuture(() -> CompletableFuture.failedFuture(catchThrowable(write::get)))
                        .join(),
                () -> service.retriedMono(failing("POST keyed")).block());

        try (AutoCloseable application = calls.installIn(context)) {
            kinds.forEach(Assertions::catchThrowable);
        }

        List<String> keys = calls.header("Idempotency-Key");
        assertThat(keys).hasSize(9).doesNotContainNull();
        assertThat(keys.stream().distinct()).containsExactly(keys.get(0), keys.get(3), keys.get(6));
    }

    @Test
    void aBreakerKnowsAnImpatientCallerOnAnyThread(@Autowired CircuitBreakerRegistry breakers) {
        Budget budget = calls.request(50);
        Throwable refusal = catchThrowable(() -> under(budget, () -> calls.send("GET stock", Reply.shed())));
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = under(budget, () -> service.guardedFuture(work));
        AtomicInteger seen = new AtomicInteger();
        CircuitBreaker breaker = breakers.circuitBreaker("fair");
        breaker.getEventPublisher().onEvent(event -> seen.incrementAndGet());

        work.completeExceptionally(refusal);
        catchThrowable(service.guardedMono(Mono.error(refusal))
                .contextWrite(context -> ReactiveBudgets.with(context, budget))::block);

        assertThat(result).isCompletedExceptionally();
        assertThat(seen).hasValue(2);
        assertThat(breaker.getMetrics().getNumberOfBufferedCalls()).isZero();
    }

    @Test
    void theRegistryIsReportedAsCovered(@Autowired CoverageReport coverage) {
        assertThat(coverage.beans()).containsEntry("retryRegistry", Coverage.enforced(Coverage.Kind.RETRY));
    }

    private Mono<Integer> failing(String line) {
        return Mono.deferContextual(
                context -> Mono.just(under(ReactiveBudgets.find(context), () -> calls.send(line, 500))));
    }
}
