package io.github.deadline.autoconfigure;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.http.DeadlineClients;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.integration.jdbc.DeadlineJdbcAutoConfiguration;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.internal.integration.springretry.DeadlineSpringRetryAutoConfiguration;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.jdbc.DeadlineDataSources;
import io.github.deadline.testing.TestBudgets;
import io.github.resilience4j.retry.Retry;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.mock.http.client.MockClientHttpRequest;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** Two contexts in one JVM. The newer has other settings for the same dependency, and leaves its pools alone. */
class TwoApplicationsTests {

    private final List<HttpHeaders> sent = new ArrayList<>();

    private final RestClient client = DeadlineClients.instrument(
            RestClient.builder().requestFactory(this::record).build());

    @AutoClose
    private final ConfigurableApplicationContext older =
            start("deadline.dependencies.stock.format=epoch-millis", "deadline.dependencies.stock.header=X-Older");

    @AutoClose
    private final ConfigurableApplicationContext newer = start(
            "deadline.dependencies.stock.format=epoch-millis",
            "deadline.dependencies.stock.header=X-Newer",
            "deadline.dependencies.stock.idempotency-keys=true",
            "deadline.integrations.jdbc.enabled=false");

    @Test
    void aClientGoesByTheApplicationOfTheThreadsBudget() {
        under(budgetOf(older), this::post);
        under(budgetOf(newer), this::post);

        assertThat(sent)
                .extracting(headers -> headers.getFirst("X-Older") != null)
                .containsExactly(true, false);
        assertThat(sent)
                .extracting(headers -> headers.getFirst("X-Newer") != null)
                .containsExactly(false, true);
    }

    @Test
    void aWebClientGoesByTheApplicationOfItsSubscribersBudget() {
        WebClient reactive = DeadlineClients.instrument(WebClient.builder()
                .clientConnector((method, uri, writer) -> {
                    var request = new org.springframework.mock.http.client.reactive.MockClientHttpRequest(method, uri);
                    sent.add(request.getHeaders());
                    return writer.apply(request)
                            .thenReturn(new org.springframework.mock.http.client.reactive.MockClientHttpResponse(200));
                })
                .build());

        reactive.get()
                .uri("http://stock/items")
                .retrieve()
                .toBodilessEntity()
                .contextWrite(context -> ReactiveBudgets.with(context, budgetOf(older)))
                .block();

        assertThat(sent)
                .singleElement()
                .satisfies(headers -> assertThat(headers.getFirst("X-Older")).isNotNull());
    }

    @Test
    void aPoolIsWrappedByTheApplicationOfTheThreadsBudget() {
        try (HikariDataSource pool = new HikariDataSource()) {
            assertThat(under(budgetOf(older), () -> DeadlineDataSources.wrap("tenant", pool)))
                    .isNotSameAs(pool);
            assertThat(under(budgetOf(newer), () -> DeadlineDataSources.wrap("tenant", pool)))
                    .isSameAs(pool);
        }
    }

    @Test
    void withNoBudgetTheNewestThatRunsServes() {
        post();
        newer.close();
        post();

        assertThat(sent)
                .extracting(headers -> headers.getFirst("Idempotency-Key") != null)
                .containsExactly(true, false);
    }

    /** A retry opens a budget only to keep idempotency keys in, which the older application does not supply. */
    @Test
    void aBeanGoesByItsOwnApplicationWithNoBudgetToo() {
        assertThat(budgetsInRetriesOf(older)).containsOnlyNulls();
        assertThat(budgetsInRetriesOf(newer))
                .extracting(budget -> budget.request().runtime())
                .containsOnly(newer.getBean(BudgetRuntime.class));
    }

    private static List<Budget> budgetsInRetriesOf(ConfigurableApplicationContext app) {
        return Arrays.asList(
                app.getBean(Retry.class).executeSupplier(ThreadScope::current),
                app.getBean(RetryTemplate.class).execute(attempt -> ThreadScope.current()));
    }

    private Object post() {
        return client.post().uri("http://stock/items").retrieve().toBodilessEntity();
    }

    private ClientHttpRequest record(URI uri, HttpMethod method) {
        MockClientHttpRequest request = new MockClientHttpRequest(method, uri);
        request.setResponse(new MockClientHttpResponse());
        sent.add(request.getHeaders());
        return request;
    }

    private static Budget budgetOf(ConfigurableApplicationContext app) {
        return TestBudgets.get(app.getBean(BudgetRuntime.class), 60_000);
    }

    private static ConfigurableApplicationContext start(String... settings) {
        AnnotationConfigApplicationContext app = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(settings).applyTo(app);
        app.register(App.class);
        app.refresh();
        return app;
    }

    @ImportAutoConfiguration({
        DeadlineAutoConfiguration.class,
        DeadlineJdbcAutoConfiguration.class,
        DeadlineClientAutoConfiguration.class,
        DeadlineResilience4jAutoConfiguration.class,
        DeadlineSpringRetryAutoConfiguration.class
    })
    static class App {

        @Bean
        Retry retry() {
            return Retry.ofDefaults("any");
        }

        @Bean
        RetryTemplate template() {
            return new RetryTemplate();
        }
    }
}
