package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.actuate.autoconfigure.jdbc.DataSourceHealthContributorAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.jdbc.DataSourcePoolMetricsAutoConfiguration;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;

class JdbcPoolBeanTests {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class,
                    DeadlineJdbcAutoConfiguration.class,
                    DataSourceAutoConfiguration.class))
            .withPropertyValues("spring.datasource.hikari.maximum-pool-size=1");

    @ParameterizedTest
    @EnumSource
    void waitForAFullPoolEndsWithTheBudget(Engine engine) {
        TestDatabase database = TestDatabase.create(engine);
        runner.withPropertyValues(
                        "spring.datasource.url=" + database.url(), "spring.datasource.username=" + database.user())
                .run(context -> {
                    HikariDataSource pool = context.getBean(HikariDataSource.class);
                    try (Connection held = pool.getConnection();
                            var scope = Deadlines.within(Duration.ofMillis(50))) {
                        assertThatThrownBy(() -> new JdbcTemplate(pool).execute("select 1"))
                                .isInstanceOf(CannotGetJdbcConnectionException.class)
                                .matches(Deadlines::isExceeded);
                    }
                });
    }

    @Test
    void bindingMetricsHealthAndShutdownKeepWorking() {
        AtomicReference<HikariDataSource> bean = new AtomicReference<>();
        runner.withBean(SimpleMeterRegistry.class)
                .withConfiguration(AutoConfigurations.of(
                        DataSourcePoolMetricsAutoConfiguration.class,
                        DataSourceHealthContributorAutoConfiguration.class))
                .run(context -> {
                    bean.set(context.getBean(HikariDataSource.class));
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(meters));

                    assertThat(bean.get()).matches(DataSources::isBounded);
                    assertThat(bean.get().getMaximumPoolSize()).isEqualTo(1);
                    assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                            .isEqualTo(Status.UP);
                    assertThat(meters.get("jdbc.connections.max").gauge().value())
                            .isEqualTo(1);
                    assertThat(meters.get("hikaricp.connections.usage").timer().count())
                            .isPositive();
                });
        assertThat(bean.get().isClosed()).isTrue();
    }

    @Test
    void disabledStarterLeavesThePoolAlone() {
        runner.withPropertyValues("deadline.enabled=false")
                .run(context ->
                        assertThat(context.getBean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class));
    }
}
