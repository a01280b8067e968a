package io.github.deadline.internal.integration.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.PoolStandIn;
import io.github.deadline.internal.support.instrument.Preloading;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/** Bounds pool waits and statements, on every data source bean. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "javax.sql.DataSource")
public final class DeadlineJdbcAutoConfiguration {

    @Bean
    static DataSourcePostProcessor deadlineDataSourcePostProcessor(
            ObjectProvider<DataSourceWrapper> wrapper,
            Switches deadlineSwitches,
            Application deadlineParts,
            ContextHandle deadlineContextHandle) {
        if (deadlineSwitches.isEnabled("jdbc")
                && deadlineContextHandle.beans().getBeanNamesForType(DataSource.class, true, false).length > 0) {
            Preloading.start("jdbc", DeadlineJdbcAutoConfiguration::preload);
        }
        return deadlineParts.register(
                DataSourcePostProcessor.class, new DataSourcePostProcessor(wrapper::getObject, deadlineSwitches));
    }

    /** Eager, so that the probe runs at start-up. */
    @Bean
    @Lazy(false)
    DataSourceWrapper deadlineDataSourceWrapper(
            BudgetRuntime runtime, ObjectProvider<Admission> admission, Switches switches) {
        if (switches.isEnabled("jdbc")) {
            switches.passes("mariadb", probeMariaDb());
        }
        return new DataSourceWrapper(runtime, admission.getIfAvailable());
    }

    /** The pool's subclass is the largest single part of the starter's start-up. */
    private static void preload() {
        probeMariaDb();
        if (DataSources.HIKARI) {
            BeanProxies.classFor(HikariDataSource.class, DataSourceInterceptor.class, PoolStandIn.class);
        }
    }

    private static @Nullable Coverage probeMariaDb() {
        if (!ClassUtils.isPresent("org.mariadb.jdbc.Connection", null)) {
            return null;
        }
        return PrivateField.probe(
                Coverage.Kind.POOL,
                Coverage.Level.PARTIAL,
                "a statement on a dead link may outlast the budget",
                PrivateField.MARIADB_SOCKET);
    }
}
