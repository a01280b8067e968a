package io.github.deadline.internal.integration.resilience4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.internal.SemaphoreBulkhead;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.internal.InMemoryRetryRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class StartUpTests {

    private final ApplicationContextRunner app = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class, DeadlineResilience4jAutoConfiguration.class));

    /** Spring Cloud's starters leave the bulkhead module out, and a bean that names its types cannot be made. */
    @Test
    void noBeanIsMadeForAModuleThatIsMissing() {
        app.withClassLoader(new FilteredClassLoader("io.github.resilience4j.bulkhead"))
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .contains("deadlineReactorRetryAspect")
                        .noneMatch(name -> name.contains("Bulkhead")));
    }

    @Test
    void aBeanThatIsDeclaredByItsClassCanBeInjectedSoAndIsReportedAsNotCovered() {
        app.withUserConfiguration(Concrete.class).run(context -> {
            assertThat(context.getBean("plain", Bulkhead.class)).isInstanceOf(Bound.class);
            assertThat(context.getBean(CoverageReport.class).gaps()).containsOnlyKeys("concreteRegistry");
        });
    }

    static class Concrete {

        @Bean
        InMemoryRetryRegistry concreteRegistry() {
            return new InMemoryRetryRegistry();
        }

        @Bean
        RetryRegistry plainRegistry() {
            return RetryRegistry.ofDefaults();
        }

        @Bean
        SemaphoreBulkhead concrete() {
            return new SemaphoreBulkhead("concrete");
        }

        @Bean
        Bulkhead plain(InMemoryRetryRegistry concreteRegistry, SemaphoreBulkhead concrete) {
            return Bulkhead.ofDefaults("plain");
        }
    }
}
