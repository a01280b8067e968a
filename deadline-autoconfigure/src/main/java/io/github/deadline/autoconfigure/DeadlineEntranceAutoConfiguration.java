package io.github.deadline.autoconfigure;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.entrance.Entrance;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.reporting.EntranceEndpoint;
import io.github.deadline.internal.servlet.EntranceFilter;
import io.github.deadline.properties.DeadlineProperties;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The limit at the entrance. It is installed even when unset, so that it can be set during an incident. */
@AutoConfiguration(after = DeadlineInboundAutoConfiguration.class)
@ConditionalOnBean(InboundPolicy.class)
public final class DeadlineEntranceAutoConfiguration {

    @Bean
    Entrance deadlineEntrance(DeadlineProperties properties, BudgetRuntime runtime) {
        return new Entrance(runtime.clock(), properties.server().entranceLimits());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlet {

        @Bean
        FilterRegistrationBean<EntranceFilter> deadlineEntranceFilter(Entrance entrance) {
            var registration = new FilterRegistrationBean<>(new EntranceFilter(entrance));
            registration.setOrder(EntranceFilter.ORDER);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Actuator {

        @Bean
        @ConditionalOnAvailableEndpoint
        EntranceEndpoint deadlineEntranceEndpoint(Entrance entrance) {
            return new EntranceEndpoint(entrance);
        }
    }
}
