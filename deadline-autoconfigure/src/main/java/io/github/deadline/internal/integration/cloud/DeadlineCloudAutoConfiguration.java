package io.github.deadline.internal.integration.cloud;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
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
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.factory.RetryGatewayFilterFactory;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Spring Cloud's gateways. A stock bean is replaced; an application's subclass is not. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineCloudAutoConfiguration {

    private static final String GATEWAY = "gateway";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(GlobalFilter.class)
    static class ReactiveGateway {

        @Bean
        @Nullable
        ReactiveGatewayFilter deadlineGatewayFilter(Outbound outbound, Switches switches) {
            return switches.admits(GATEWAY, Coverage.Kind.CLIENT) ? new ReactiveGatewayFilter(outbound) : null;
        }

        @Bean
        ReactiveGatewayFilter.@Nullable Headers deadlineReactiveGatewayHeaders(
                DeadlineProperties properties, Switches switches) {
            return switches.isEnabled(GATEWAY)
                    ? new ReactiveGatewayFilter.Headers(new CallerHeaders(properties))
                    : null;
        }

        @Bean
        static BeanPostProcessor deadlineGatewayRetry(ApplicationEventPublisher publisher, Switches switches) {
            return new Replacing<>(GATEWAY, switches, RetryGatewayFilterFactory.class, own -> {
                if (own.getClass() != RetryGatewayFilterFactory.class) {
                    return own;
                }
                ReactiveGatewayRetry retry = new ReactiveGatewayRetry();
                retry.setApplicationEventPublisher(publisher);
                return retry;
            });
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RestClientProxyExchange.class)
    static class ServletGateway {

        @Bean
        ServletGatewayExchange.@Nullable Headers deadlineServletGatewayHeaders(
                DeadlineProperties properties, Switches switches) {
            return switches.isEnabled(GATEWAY)
                    ? new ServletGatewayExchange.Headers(new CallerHeaders(properties))
                    : null;
        }

        @Bean
        static BeanPostProcessor deadlineGatewayExchange(
                Switches switches, ObjectProvider<GatewayMvcProperties> properties) {
            return new Replacing<>(
                    GATEWAY,
                    switches,
                    RestClientProxyExchange.class,
                    own -> own.getClass() == RestClientProxyExchange.class
                                    && switches.passes(GATEWAY, ServletGatewayExchange.probe())
                            ? ServletGatewayExchange.replacing(own, properties.getObject())
                            : own);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ServiceInstance.class, RestClientProxyExchange.class})
    static class ServletGatewayBalancer {

        @Bean
        @Nullable
        ServletGatewayServices deadlineGatewayServices(Switches switches) {
            return switches.isEnabled(GATEWAY) ? new ServletGatewayServices() : null;
        }
    }
}
