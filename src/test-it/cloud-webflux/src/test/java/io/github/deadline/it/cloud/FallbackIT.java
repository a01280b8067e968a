package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.reporting.Broadcast;
import io.github.deadline.internal.reporting.DeadlineMeters;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class FallbackIT extends CloudTest {

    @Test
    void aFallbackForAnOpenBreakerIsCountedAsDegraded(
            @Autowired CircuitBreakerRegistry breakers, @Autowired BudgetRuntime runtime) throws Exception {
        MeterRegistry meters = new SimpleMeterRegistry();
        ((Broadcast) runtime.events()).subscribe(new DeadlineMeters(meters));
        breakers.circuitBreaker("catalogue").transitionToForcedOpenState();

        assertThat(get("/guarded/items").body()).isEqualTo("stand-in");

        await().untilAsserted(() -> assertThat(meters.find("deadline.requests")
                        .tag("outcome", "degraded")
                        .counters())
                .hasSize(1));
    }
}
