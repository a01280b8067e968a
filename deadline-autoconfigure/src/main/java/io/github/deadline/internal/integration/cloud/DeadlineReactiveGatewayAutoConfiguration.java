package io.github.deadline.internal.integration.cloud;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Replacing;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.properties.DeadlineProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.factory.RetryGatewayFilterFactory;
import org.springframework.context.annotation.Bean;

/** Spring Cloud's gateway on WebFlux. A stock bean is replaced; an application's subclass is not. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(GlobalFilter.class)
public final class DeadlineReactiveGatewayAutoConfiguration {

    private static final String GATEWAY = "gateway";

    @Bean
    @Nullable
    ReactiveGatewayFilter deadlineGatewayFilter(Outbound outbound, Switches switches) {
        return switches.admits(GATEWAY, Coverage.Kind.CLIENT) ? new ReactiveGatewayFilter(outbound) : null;
    }

    @Bean
    ReactiveGatewayFilter.@Nullable Headers deadlineReactiveGatewayHeaders(
            DeadlineProperties properties, Switches switches) {
        return switches.isEnabled(GATEWAY) ? new ReactiveGatewayFilter.Headers(new CallerHeaders(properties)) : null;
    }

    @Bean
    static BeanPostProcessor deadlineGatewayRetry(ContextHandle deadlineContextHandle, Switches deadlineSwitches) {
        return new Replacing<>(GATEWAY, deadlineSwitches, RetryGatewayFilterFactory.class, own -> {
            if (own.getClass() != RetryGatewayFilterFactory.class) {
                return own;
            }
            ReactiveGatewayRetry retry = new ReactiveGatewayRetry();
            retry.setApplicationEventPublisher(deadlineContextHandle.events());
            return retry;
        });
    }
}
