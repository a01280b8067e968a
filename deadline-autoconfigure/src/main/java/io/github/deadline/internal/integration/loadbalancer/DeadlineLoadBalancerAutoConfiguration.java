package io.github.deadline.internal.integration.loadbalancer;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.Replacing;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancerRequestTransformer;
import org.springframework.cloud.client.loadbalancer.reactive.LoadBalancerClientRequestTransformer;
import org.springframework.cloud.client.loadbalancer.reactive.RetryableLoadBalancerExchangeFilterFunction;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpRequest;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.web.reactive.function.client.ClientRequest;

/** Names a load-balanced call by its service, and puts the load balancer's retries under the veto. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(ServiceInstance.class)
public final class DeadlineLoadBalancerAutoConfiguration {

    private static final String BALANCER = "load-balancer";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HttpRequest.class)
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
    @ConditionalOnClass(RetryTemplate.class)
    static class BlockingBalancerRetry {

        @Bean
        static BeanPostProcessor deadlineBlockingBalancerRetries(Switches deadlineSwitches) {
            return new Replacing<>(
                    BALANCER, deadlineSwitches, LoadBalancedRetryFactory.class, BlockingBalancerRetries::around);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ClientRequest.class)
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
        static BeanPostProcessor deadlineReactiveBalancerRetries(Switches deadlineSwitches) {
            return new Replacing<>(
                    BALANCER,
                    deadlineSwitches,
                    RetryableLoadBalancerExchangeFilterFunction.class,
                    ReactiveBalancerRetries::around);
        }
    }
}
