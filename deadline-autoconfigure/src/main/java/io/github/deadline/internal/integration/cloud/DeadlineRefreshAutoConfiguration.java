package io.github.deadline.internal.integration.cloud;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.support.instrument.ContextHandle;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/** Keeps Spring Cloud's refresh working. It comes last, so that its post-processor sees the others' proxies. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder")
public final class DeadlineRefreshAutoConfiguration {

    @Bean
    static BeanPostProcessor deadlineRebindableBeans(ContextHandle deadlineContextHandle, Environment environment) {
        List<String> neverRefreshed = Binder.get(environment)
                .bind("spring.cloud.refresh.never-refreshable", Bindable.listOf(String.class))
                .orElseGet(() -> List.of("com.zaxxer.hikari.HikariDataSource"));
        return new RebindablePostProcessor(deadlineContextHandle.beans(), neverRefreshed);
    }
}
