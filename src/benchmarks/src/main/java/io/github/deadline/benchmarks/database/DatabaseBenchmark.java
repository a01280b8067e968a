package io.github.deadline.benchmarks.database;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Runs against PostgreSQL on loopback. The arguments {@code precision} and {@code overhead} each run one half. */
public final class DatabaseBenchmark {

    private DatabaseBenchmark() {}

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class App {}

    public static void main(String[] args) throws SQLException {
        List<String> parts = List.of(args);
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(App.class)
                .web(WebApplicationType.NONE)
                .properties(database.springProperties())
                .properties("spring.main.banner-mode=off", "logging.level.root=error")
                .properties("spring.datasource.hikari.maximum-pool-size=1")
                .run()) {
            DataSource bounded = app.getBean(DataSource.class);
            // The same pool and the same server process, so that only the starter differs.
            DataSource stock = (DataSource) Objects.requireNonNull(AopProxyUtils.getSingletonTarget(bounded));
            if (!parts.equals(List.of("precision"))) {
                Overhead.print(database, stock, bounded);
            }
            if (!parts.equals(List.of("overhead"))) {
                Precision.print(stock, bounded);
            }
        }
    }

    /** The value that a {@code share} of the samples do not exceed. */
    static double percentile(double[] samples, double share) {
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        return sorted[(int) Math.ceil(share * sorted.length) - 1];
    }
}
