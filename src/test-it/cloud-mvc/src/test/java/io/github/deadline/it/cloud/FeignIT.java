package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import feign.FeignException;
import feign.RetryableException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Coverage.Level;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.reporting.CoverageReport;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;

/** What {@link ClientsIT} does not show: Feign's other transports, its own retryer and its exceptions. */
class FeignIT extends CloudTest {

    @Autowired
    Feigns.Stock apache;

    @Autowired
    Feigns.Plain plain;

    @Autowired
    Feigns.Foreign foreign;

    @BeforeEach
    void warmUp() {
        assertThat(within(20_000, () -> plain.get(Backend.path("ok")))).isEqualTo("fine");
    }

    @Test
    void everyTransportSendsTheBodyAndTheBudget() {
        for (Feigns.Api client : List.of(apache, plain, foreign)) {
            String path = Backend.path("ok");

            assertThat(within(20_000, () -> client.post(path, "order"))).isEqualTo("fine");
            assertThat(onlyCall(path).body()).isEqualTo("order");
            assertThat(onlyCall(path).budgetMillis()).isBetween(10_000L, 19_995L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"stall", "nobody"})
    void theDefaultTransportIsCutWithOneOfFeignsExceptions(String behaviour) {
        String path = Backend.path(behaviour);

        assertThatExceptionOfType(FeignException.class)
                .isThrownBy(() -> within(Backend.BUDGET_MILLIS, () -> plain.get(path)))
                .matches(Deadlines::isExceeded);
        assertClosed(path);
    }

    @Test
    void aReplyThatIsClosedEarlyIsNotReadToItsEnd() {
        String path = Backend.path("nobody");

        try (DeadlineScope scope = Deadlines.within(Duration.ofSeconds(20))) {
            plain.open(path).close();

            assertThat(Deadlines.current().orElseThrow().isExpired()).isFalse();
        }
        assertClosed(path);
    }

    @Test
    void aLateCallIsNotSent() {
        String path = Backend.path("ok");

        assertThatExceptionOfType(FeignException.class)
                .isThrownBy(() -> within(0, () -> plain.get(path)))
                .matches(Deadlines::isExceeded);
        assertThat(Backend.calls(path)).isEmpty();
    }

    @Test
    void theRetryerRetriesWhatFitsAndDoesNotSleepForWhatCannot() {
        String soon = Backend.path("busy0");
        String late = Backend.path("busy50");

        for (String path : List.of(soon, late)) {
            assertThatExceptionOfType(RetryableException.class)
                    .isThrownBy(() -> within(20_000, () -> plain.get(path)))
                    .matches(failure -> failure.status() == 429);
        }
        assertThat(Backend.calls(soon)).hasSize(3);
        assertThat(Backend.calls(late)).hasSize(1);
    }

    @Test
    void aRetryerThatHasUsedUpItsAttemptsTellsTheLayersAbove() {
        try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
            RequestState request = ThreadScope.current().request();
            assertThat(request.isRetryFutile()).isFalse();

            assertThatExceptionOfType(RetryableException.class).isThrownBy(() -> plain.get(Backend.path("busy0")));

            assertThat(request.isRetryFutile()).isTrue();
        }
    }

    @Test
    void theRetryerDoesNotRepeatAWriteThatMayHaveHappened() {
        String path = Backend.path("drop");

        assertThatExceptionOfType(RetryableException.class)
                .isThrownBy(() -> within(20_000, () -> plain.post(path, "order")));
        assertThat(Backend.calls(path)).hasSize(1);
    }

    @Test
    void theCoverageReportListsEachClient(@Autowired CoverageReport report) {
        assertThat(List.of(Feigns.Stock.class, Feigns.Plain.class, Feigns.Foreign.class))
                .extracting(client -> report.beans().get(client.getName()).level())
                .containsExactly(Level.ENFORCED, Level.ENFORCED, Level.HEADER_ONLY);
    }

    private static String within(long millis, Supplier<String> call) {
        try (DeadlineScope scope = Deadlines.within(Duration.ofMillis(millis))) {
            return call.get();
        }
    }
}
