package io.github.deadline.autoconfigure;

import io.github.deadline.internal.inbound.ExpiryHandlers;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.servlet.DeadlineFilter;
import io.github.deadline.internal.servlet.DeadlineMvcConfigurer;
import io.github.deadline.internal.servlet.ProtectedRouteFilter;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.RouteProperties;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.DispatcherServlet;

/** Budgets for the requests of a servlet application. */
@AutoConfiguration(after = DeadlineInboundAutoConfiguration.class)
@ConditionalOnBean(InboundPolicy.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class DeadlineServletAutoConfiguration {

    @Bean
    FilterRegistrationBean<DeadlineFilter> deadlineFilter(InboundPolicy policy) {
        FilterRegistrationBean<DeadlineFilter> registration = new FilterRegistrationBean<>(new DeadlineFilter(policy));
        registration.setOrder(DeadlineFilter.ORDER);
        registration.setDispatcherTypes(EnumSet.complementOf(EnumSet.of(DispatcherType.FORWARD)));
        return registration;
    }

    @Bean
    FilterRegistrationBean<ProtectedRouteFilter> deadlineProtectedRouteFilter(DeadlineProperties properties) {
        FilterRegistrationBean<ProtectedRouteFilter> registration =
                new FilterRegistrationBean<>(new ProtectedRouteFilter());
        registration.setEnabled(properties.server().routes().stream().anyMatch(RouteProperties::protectedRoute));
        return registration;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DispatcherServlet.class)
    static class Mvc {

        @Bean
        DeadlineMvcConfigurer deadlineMvcConfigurer(ApplicationContext context) {
            return new DeadlineMvcConfigurer(new ExpiryHandlers(context));
        }
    }
}
