package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.util.ClassUtils;

/** Bounds pool waits and statements, on every data source bean. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "javax.sql.DataSource")
public final class DeadlineJdbcAutoConfiguration {

    @Bean
    static DataSourcePostProcessor deadlineDataSourcePostProcessor(
            ObjectProvider<DataSourceWrapper> wrapper, Switches switches, Application application) {
        if (switches.isEnabled("jdbc") && ClassUtils.isPresent("org.mariadb.jdbc.Connection", null)) {
            switches.passes(
                    "mariadb",
                    PrivateField.probe(
                            Coverage.Kind.POOL,
                            Coverage.Level.PARTIAL,
                            "a statement on a dead link may outlast the budget",
                            PrivateField.MARIADB_SOCKET));
        }
        return application.register(
                DataSourcePostProcessor.class, new DataSourcePostProcessor(wrapper::getObject, switches));
    }

    @Bean
    DataSourceWrapper deadlineDataSourceWrapper(BudgetRuntime runtime, ObjectProvider<Admission> admission) {
        return new DataSourceWrapper(runtime, admission.getIfAvailable());
    }
}
