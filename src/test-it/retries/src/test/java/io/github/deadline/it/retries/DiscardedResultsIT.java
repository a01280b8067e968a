package io.github.deadline.it.retries;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;

/** Each Spring Cloud release manages its own Resilience4j, and they differ in which results they hand to a consumer. */
@SpringBootTest(classes = DiscardedResultsIT.App.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
class DiscardedResultsIT {

    @EnableAutoConfiguration
    static class App {}

    @Autowired
    RetryRegistry registry;

    @ParameterizedTest
    @CsvSource({
        "busy busy busy, false",
        "busy busy busy, true",
        "busy busy done, false",
        "error busy busy, false",
        "busy error done, false",
        "done, false"
    })
    void aBlockingRetryClosesWhatItDoesOnStockBoot(String answers, boolean failAtTheEnd) {
        List<String> stock = run(RetryRegistry.ofDefaults(), answers, failAtTheEnd, Duration.ofMillis(1));

        try (var scope = Deadlines.within(Duration.ofMinutes(1))) {
            assertThat(run(registry, answers, failAtTheEnd, Duration.ofMillis(1)))
                    .isEqualTo(stock);
        }
    }

    @Test
    void theResultOfAVetoedRetryStaysOpen() {
        try (var scope = Deadlines.within(Duration.ofSeconds(20))) {
            assertThat(run(registry, "busy done", false, Duration.ofMinutes(1)))
                    .startsWith("got busy")
                    .noneMatch(event -> event.startsWith("closed"));
        }
    }

    private static List<String> run(RetryRegistry retries, String answers, boolean failAtTheEnd, Duration wait) {
        List<String> events = new ArrayList<>();
        RetryConfig config = RetryConfig.<String>custom()
                .maxAttempts(3)
                .waitDuration(wait)
                .failAfterMaxAttempts(failAtTheEnd)
                .retryOnResult("busy"::equals)
                .consumeResultBeforeRetryAttempt((attempt, result) -> events.add("closed " + attempt))
                .build();
        Retry retry = retries.retry(answers + failAtTheEnd, config);
        Iterator<String> next = List.of(answers.split(" ")).iterator();
        try {
            String result = retry.executeSupplier(() -> {
                String answer = next.next();
                if (answer.equals("error")) {
                    throw new IllegalStateException();
                }
                return answer;
            });
            events.add("got " + result);
        } catch (MaxRetriesExceededException exhausted) {
            events.add("gave up");
        }
        events.add("failed " + retry.getMetrics().getNumberOfFailedCallsWithRetryAttempt());
        events.add("recovered " + retry.getMetrics().getNumberOfSuccessfulCallsWithRetryAttempt());
        return events;
    }
}
