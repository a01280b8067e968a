package io.github.deadline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.client.Boot3ClientAutoConfiguration;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.integration.executor.DeadlineExecutorAutoConfiguration;
import io.github.deadline.internal.integration.jdbc.DeadlineJdbcAutoConfiguration;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.internal.integration.springretry.DeadlineSpringRetryAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.http.Bounded;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.spring6.retry.configure.RetryAspect;
import io.github.resilience4j.spring6.retry.configure.RetryAspectExt;
import io.github.resilience4j.springboot3.retry.autoconfigure.RetryAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.web.client.RestClientAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestTemplateAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

class SwitchesTest {

    private final ApplicationContextRunner app = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class,
                    DeadlineJdbcAutoConfiguration.class,
                    DeadlineClientAutoConfiguration.class,
                    Boot3ClientAutoConfiguration.class,
                    DeadlineExecutorAutoConfiguration.class,
                    DeadlineResilience4jAutoConfiguration.class,
                    DeadlineSpringRetryAutoConfiguration.class));

    static Stream<Arguments> beans() {
        return Stream.of(
                arguments("jdbc", (Supplier<?>) HikariDataSource::new, true),
                arguments("restclient", (Supplier<?>) RestClient::create, true),
                arguments("restclient", (Supplier<?>) RestClient::builder, true),
                arguments("resttemplate", (Supplier<?>) RestTemplate::new, true),
                arguments("webclient", (Supplier<?>) WebClient::create, true),
                arguments("executors", (Supplier<?>) SimpleAsyncTaskExecutor::new, false),
                arguments("resilience4j", (Supplier<?>) RetryRegistry::ofDefaults, false),
                arguments("spring-retry", (Supplier<?>) RetryTemplate::new, false));
    }

    @ParameterizedTest
    @MethodSource("beans")
    void whatIsLeftOutIsUntouchedAndReported(String name, Supplier<Object> maker, boolean writes) {
        for (String setting :
                List.of("deadline.integrations." + name + ".enabled=off", "deadline.exclude-beans=x, mi*")) {
            Object bean = maker.get();
            List<Object> before = fieldsOf(bean);
            app.withPropertyValues(setting)
                    .withBean("mine", Object.class, () -> bean)
                    .run(context -> {
                        assertThat(context.getBean("mine")).isSameAs(bean);
                        assertThat(fieldsOf(bean)).isEqualTo(before);
                        assertThat(context.getBean(CoverageReport.class)
                                        .gaps()
                                        .get("mine")
                                        .level())
                                .isEqualTo(Coverage.Level.NOT_COVERED);
                        assertThat(context.getBean(BudgetRuntime.class)
                                        .unseenWork()
                                        .clients()
                                        .toString()
                                        .contains("'mine'"))
                                .isEqualTo(writes);
                    });
        }
    }

    @Test
    void anExcludedClientLosesWhatBootsBuilderGaveIt() {
        app.withConfiguration(AutoConfigurations.of(
                        RestClientAutoConfiguration.class,
                        RestTemplateAutoConfiguration.class,
                        WebClientAutoConfiguration.class))
                .withUserConfiguration(Built.class)
                .withPropertyValues("deadline.exclude-beans=legacy*")
                .run(context -> {
                    assertThat(context.getBean("legacyTemplate", RestTemplate.class)
                                    .getRequestFactory())
                            .isSameAs(Built.FACTORY);
                    assertThat(context.getBean("legacyClient"))
                            .extracting("clientRequestFactory")
                            .isSameAs(Built.FACTORY);
                    context.getBean(WebClient.class)
                            .mutate()
                            .filters(filters -> assertThat(filters).isEmpty());
                    assertThat(context.getBean("current", RestTemplate.class).getRequestFactory())
                            .isInstanceOf(Bounded.class);
                });
    }

    @Test
    void resilience4jsAspectsStartWithoutTheStartersExtensions() {
        app.withConfiguration(AutoConfigurations.of(RetryAutoConfiguration.class))
                .withPropertyValues("deadline.integrations.resilience4j.enabled=false")
                .run(context -> {
                    assertThat(context).hasSingleBean(RetryAspect.class);
                    assertThat(context.getBeansOfType(RetryAspectExt.class))
                            .doesNotContainKey("deadlineReactorRetryAspect");
                });
    }

    @Test
    void aMisspeltNameStopsStartUpWithTheKnownOnes() {
        app.withPropertyValues("deadline.integrations.jbdc.enabled=false")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "'deadline.integrations.jbdc.enabled'", "jdbc, jms, kafka, load-balancer"));
    }

    @Test
    void aMisspeltKeyOfABuiltInIntegrationStopsStartUp() {
        app.withPropertyValues("deadline.integrations.jdbc.enable=false")
                .run(context -> assertThat(context).hasFailed());
    }

    @Test
    void anotherProjectsIntegrationKeepsSettingsOfItsOwn() {
        app.withPropertyValues(
                        "deadline.integrations.acme-sdk.pool.size=3", "deadline.integrations.acme-sdk.hosts[0]=a")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test-systemEnvironment",
                                Map.of(
                                        "DEADLINE_INTEGRATIONS_ACMESDK_ENABLED",
                                        "false",
                                        "DEADLINE_INTEGRATIONS_ACMESDK_REGION",
                                        "north",
                                        "DEADLINE_INTEGRATIONS_SPRINGRETRY_ENABLED",
                                        "false"))))
                .withUserConfiguration(Acme.class)
                .run(context -> {
                    Switches switches = context.getBean(Switches.class);
                    assertThat(List.of("acme-sdk", "spring-retry", "jdbc"))
                            .map(switches::isEnabled)
                            .containsExactly(false, false, true);
                });
    }

    private static List<Object> fieldsOf(Object bean) {
        List<Object> values = new ArrayList<>();
        ReflectionUtils.doWithFields(
                bean.getClass(), field -> values.add(field.trySetAccessible() ? field.get(bean) : null));
        return values;
    }

    static class Acme {
        Acme(Switches switches) {
            switches.register("acme-sdk");
        }
    }

    static class Built {

        static final ClientHttpRequestFactory FACTORY = new SimpleClientHttpRequestFactory();

        @Bean
        RestTemplate legacyTemplate(RestTemplateBuilder builder) {
            return builder.requestFactory(() -> FACTORY).build();
        }

        @Bean
        RestTemplate current(RestTemplateBuilder builder) {
            return builder.build();
        }

        @Bean
        RestClient legacyClient(RestClient.Builder builder) {
            return builder.requestFactory(FACTORY).build();
        }

        @Bean
        WebClient legacyWebClient(WebClient.Builder builder) {
            return builder.build();
        }
    }
}
