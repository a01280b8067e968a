package io.github.deadline.internal.integration.cloud;

import feign.Capability;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.client.FeignAdapter;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.properties.DeadlineProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancerRequestTransformer;
import org.springframework.cloud.client.loadbalancer.reactive.LoadBalancerClientRequestTransformer;
import org.springframework.cloud.client.loadbalancer.reactive.RetryableLoadBalancerExchangeFilterFunction;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.factory.RetryGatewayFilterFactory;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange;
import org.springframework.cloud.openfeign.FeignClientFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpRequest;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.web.reactive.function.client.ClientRequest;

/** Spring Cloud's load balancer, OpenFeign and gateways. A stock bean is replaced; an application's subclass is not. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineCloudAutoConfiguration {

    private static final String BALANCER = "load-balancer";
    private static final String GATEWAY = "gateway";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ServiceInstance.class, HttpRequest.class})
    static class BlockingBalancer {

        @Bean
        LoadBalancerRequestTransformer deadlineBlockingServiceIds(Switches switches) {
            return (request, instance) -> {
                if (instance.getServiceId() != null && switches.isEnabled(BALANCER)) {
                    request.getAttributes().put(Outbound.SERVICE_ID, instance.getServiceId());
                }
                return request;
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ServiceInstance.class, RetryTemplate.class})
    static class BlockingBalancerRetry {

        @Bean
        static BeanPostProcessor deadlineBlockingBalancerRetries(Switches switches) {
            return new Replacing<>(BALANCER, switches, LoadBalancedRetryFactory.class, BlockingBalancerRetries::new);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ServiceInstance.class, ClientRequest.class})
    static class ReactiveBalancer {

        @Bean
        LoadBalancerClientRequestTransformer deadlineReactiveServiceIds(Switches switches) {
            return (request, instance) -> instance.getServiceId() == null || !switches.isEnabled(BALANCER)
                    ? request
                    : ClientRequest.from(request)
                            .attribute(Outbound.SERVICE_ID, instance.getServiceId())
                            .build();
        }

        @Bean
        static BeanPostProcessor deadlineReactiveBalancerRetries(Switches switches) {
            return new Replacing<>(
                    BALANCER,
                    switches,
                    RetryableLoadBalancerExchangeFilterFunction.class,
                    ReactiveBalancerRetries::around);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({Capability.class, FeignClientFactory.class})
    static class OpenFeign {

        @Bean
        FeignCapability deadlineFeignCapability(Outbound outbound, Switches switches) {
            return new FeignCapability(
                    switches, transport -> new FeignAdapter(transport, outbound), FeignAdapter::coverage);
        }

        @Bean
        static FeignCoverage deadlineFeignCoverage(BeanFactory beans) {
            return new FeignCoverage(beans);
        }
    }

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
