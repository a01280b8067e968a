package io.github.deadline.autoconfigure;

import io.github.deadline.internal.integration.servlet.DeadlineFilter;
import io.github.deadline.internal.reporting.ServerTimingFilter;
import io.github.deadline.internal.reporting.ServerTimingWebFilter;
import jakarta.servlet.DispatcherType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The {@code Server-Timing} header. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnSwitch(name = "deadline.reporting.server-timing", byDefault = false)
public final class DeadlineServerTimingAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlets {

        @Bean
        FilterRegistrationBean<ServerTimingFilter> deadlineServerTimingFilter() {
            FilterRegistrationBean<ServerTimingFilter> registration =
                    new FilterRegistrationBean<>(new ServerTimingFilter());
            registration.setOrder(DeadlineFilter.ORDER - 1);
            registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        ServerTimingWebFilter deadlineServerTimingWebFilter() {
            return new ServerTimingWebFilter();
        }
    }
}
