package io.github.deadline.it.retries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.reporting.CoverageReport;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.web.client.RestClient;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
class FrameworkRetryIT {

    @Test
    void itsRetriesAreMarkedAndNoneIsSentAfterTheDeadline(
            @Autowired Service service, @Autowired RestClient.Builder builder) throws Exception {
        RestClient client = builder.build();
        try (Stub stub = new Stub()) {
            Runnable read =
                    () -> client.get().uri(stub.url("127.0.0.1")).retrieve().toBodilessEntity();
            assertThatThrownBy(read::run).hasMessageStartingWith("500");
            stub.attempts.clear();

            try (DeadlineScope scope = Deadlines.within(Duration.ofSeconds(2))) {
                assertThatThrownBy(() -> service.retried(() -> {
                            if (stub.attempts.size() == 2) {
                                Awaitility.await()
                                        .pollInSameThread()
                                        .until(Deadlines.current().orElseThrow()::isExpired);
                            }
                            read.run();
                        }))
                        .matches(Deadlines::isExceeded);
            }

            assertThat(stub.attempts).containsExactly("1", "2");
        }
    }

    @Test
    void itIsReportedAsNotCovered(@Autowired CoverageReport coverage) {
        assertThat(coverage.gaps().values()).anyMatch(gap -> gap.reason().contains("not vetoed"));
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableResilientMethods
    @Import(Service.class)
    static class App {}

    static class Service {

        @Retryable(maxRetries = 5, delay = 1)
        public void retried(Runnable work) {
            work.run();
        }
    }
}
