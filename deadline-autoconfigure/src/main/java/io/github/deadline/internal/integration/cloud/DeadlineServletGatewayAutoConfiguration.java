package io.github.deadline.internal.integration.cloud;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.support.instrument.Replacing;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.properties.DeadlineProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Spring Cloud's gateway on Spring MVC. A stock bean is replaced; an application's subclass is not. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(RestClientProxyExchange.class)
public final class DeadlineServletGatewayAutoConfiguration {

    private static final String GATEWAY = "gateway";

    @Bean
    ServletGatewayExchange.@Nullable Headers deadlineServletGatewayHeaders(
            DeadlineProperties properties, Switches switches) {
        return switches.isEnabled(GATEWAY) ? new ServletGatewayExchange.Headers(new CallerHeaders(properties)) : null;
    }

    @Bean
    static BeanPostProcessor deadlineGatewayExchange(
            Switches deadlineSwitches, ObjectProvider<GatewayMvcProperties> properties) {
        return new Replacing<>(
                GATEWAY,
                deadlineSwitches,
                RestClientProxyExchange.class,
                own -> own.getClass() == RestClientProxyExchange.class
                        ? new ServletGatewayExchange(own, properties.getObject())
                        : own);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ServiceInstance.class)
    static class Balancer {

        @Bean
        @Nullable
        ServletGatewayServices deadlineGatewayServices(Switches switches) {
            return switches.isEnabled(GATEWAY) ? new ServletGatewayServices() : null;
        }
    }
}
