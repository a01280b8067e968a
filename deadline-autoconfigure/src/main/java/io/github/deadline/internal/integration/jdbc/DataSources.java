package io.github.deadline.internal.integration.jdbc;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** Questions about a data source that decide whether and how it is wrapped. */
final class DataSources {

    static final boolean HIKARI = isPresent("com.zaxxer.hikari.HikariDataSource");
    static final boolean SPRING_JDBC = isPresent("org.springframework.jdbc.datasource.SmartDataSource");

    private static final boolean DRUID = isPresent("com.alibaba.druid.pool.DruidDataSource");
    private static final boolean TOMCAT = isPresent("org.apache.tomcat.jdbc.pool.DataSourceProxy");
    private static final boolean DBCP = isPresent("org.apache.commons.dbcp2.BasicDataSource");

    private DataSources() {}

    /** Null unless the source is a pool whose wait can be limited. */
    static @Nullable PoolAdapter poolOf(DataSource source) {
        PoolAdapter pool = HIKARI ? HikariAdapter.of(source) : null;
        pool = pool == null && DRUID ? DruidAdapter.of(source) : pool;
        pool = pool == null && TOMCAT ? TomcatAdapter.of(source) : pool;
        return pool == null && DBCP ? DbcpAdapter.of(source) : pool;
    }

    /** Whether it has {@code pool}'s own {@code getConnection}. A subclass's may depend on the calling thread. */
    static boolean borrowsAs(DataSource source, Class<?> pool) {
        return ClassUtils.getMethod(source.getClass(), "getConnection").getDeclaringClass() == pool;
    }

    /** Whether every connection that it hands out is already under the starter. */
    static boolean isBounded(DataSource source) {
        Collection<DataSource> targets = targetsOf(source);
        return targets == null
                ? Forwarding.wraps(source, DataSourceInterceptor.class)
                : !targets.isEmpty() && targets.stream().allMatch(DataSources::isBounded);
    }

    /**
     * Whether it is one of Spring's own lazy, routing or single-connection sources. Their connections must keep their
     * identity, and must not be touched before their first use.
     */
    static boolean isSpringAdapter(DataSource source) {
        return targetsOf(source) != null || (SPRING_JDBC && source instanceof SmartDataSource);
    }

    private static @Nullable Collection<DataSource> targetsOf(DataSource source) {
        if (SPRING_JDBC && source instanceof DelegatingDataSource delegating) {
            return Stream.ofNullable(delegating.getTargetDataSource()).toList();
        }
        if (SPRING_JDBC && source instanceof AbstractRoutingDataSource routing) {
            try {
                return Stream.concat(
                                routing.getResolvedDataSources().values().stream(),
                                Stream.ofNullable(routing.getResolvedDefaultDataSource()))
                        .toList();
            } catch (IllegalStateException e) {
                // A subclass that finds its targets in its own way.
                return List.of();
            }
        }
        return null;
    }

    static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, DataSources.class.getClassLoader());
    }
}
