package io.github.deadline.autoconfigure;

import static io.github.deadline.testing.FakeCalls.under;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.integration.client.Boot3ClientAutoConfiguration;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.internal.integration.springretry.DeadlineSpringRetryAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.testing.FakeCalls;
import io.github.resilience4j.springboot3.timelimiter.autoconfigure.TimeLimiterAutoConfiguration;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.web.client.RestTemplate;
import reactor.core.publisher.Mono;

/** Exclusions that reach a bean's methods or products, and not the bean itself. */
class ExcludedBeansTests {

    private final FakeCalls calls = new FakeCalls();

    private final ApplicationContextRunner app =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(DeadlineAutoConfiguration.class));

    @Test
    void anExcludedBuilderMakesStockTemplates() {
        app.withConfiguration(AutoConfigurations.of(
                        DeadlineClientAutoConfiguration.class,
                        Boot3ClientAutoConfiguration.class,
                        RestTemplateAutoConfiguration.class))
                .withPropertyValues("deadline.exclude-beans=restTemplateBuilder")
                .run(context -> {
                    ClientHttpRequestFactory own = new SimpleClientHttpRequestFactory();

                    RestTemplate template = context.getBean(RestTemplateBuilder.class)
                            .requestFactory(() -> own)
                            .build();

                    assertThat(template.getRequestFactory()).isSameAs(own);
                    assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("restTemplateBuilder");
                });
    }

    @Test
    void anExcludedBeansRetryableMethodsAreNotVetoedAndAnothersAre() {
        app.withConfiguration(AutoConfigurations.of(DeadlineSpringRetryAutoConfiguration.class))
                .withUserConfiguration(SpringRetry.class)
                .withBean("legacy", Orders.class)
                .withBean("current", Orders.class)
                .withPropertyValues("deadline.exclude-beans=legacy")
                .run(context -> {
                    assertThat(attempts(write ->
                                    context.getBean("legacy", Orders.class).blocking(write)))
                            .isEqualTo(3);
                    assertThat(attempts(write ->
                                    context.getBean("current", Orders.class).blocking(write)))
                            .isOne();
                    assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("legacy");
                });
    }

    @ParameterizedTest
    @CsvSource({"timeLimiterRegistry, true", "retryRegistry, false"})
    void anExcludedRegistrysReactiveAnnotationsAreLeftAlone(String excluded, boolean runsLate) {
        app.withConfiguration(AutoConfigurations.of(
                        AopAutoConfiguration.class,
                        TimeLimiterAutoConfiguration.class,
                        DeadlineResilience4jAutoConfiguration.class))
                .withBean(Quotes.class)
                .withPropertyValues(
                        "deadline.exclude-beans=" + excluded,
                        "resilience4j.timelimiter.configs.default.timeout-duration=1m")
                .run(context -> {
                    Mono<Boolean> quote =
                            context.getBean(Quotes.class).limited().onErrorReturn(Deadlines::isExceeded, false);

                    Boolean ran = under(calls.request(0), quote::block);

                    assertThat(ran).isEqualTo(runsLate);
                });
    }

    private int attempts(Consumer<Runnable> retried) {
        calls.sent.clear();
        try (DeadlineScope scope = ThreadScope.open(calls.request(1_000))) {
            assertThatThrownBy(() -> retried.accept(() -> calls.send("POST stock", 500)))
                    .isInstanceOf(FakeCalls.Failed.class);
        }
        return calls.sent.size();
    }

    @EnableRetry
    static class SpringRetry {}

    static class Orders {

        @Retryable(backoff = @Backoff(1))
        public void blocking(Runnable write) {
            write.run();
        }
    }

    static class Quotes {

        @TimeLimiter(name = "any")
        public Mono<Boolean> limited() {
            return Mono.just(true);
        }
    }
}
