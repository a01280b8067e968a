package io.github.deadline.internal.integration.loadbalancer;

import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.support.instrument.BeanProxies;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryPolicy;
import org.springframework.core.NativeDetector;

/** Applies the veto to the load balancer's retries for RestTemplate, RestClient and OpenFeign. */
final class BlockingBalancerRetries {

    private BlockingBalancerRetries() {}

    /** A proxy of the factory's own class, by which an application may inject it. */
    static Object around(LoadBalancedRetryFactory own) {
        MethodInterceptor veto = call -> {
            Object made = call.proceed();
            // A policy is made once for each call, on its thread.
            Retries retries = made instanceof LoadBalancedRetryPolicy ? Retries.beside() : null;
            return made instanceof LoadBalancedRetryPolicy policy && retries != null
                    ? new Vetoed(policy, retries)
                    : made;
        };

        return BeanProxies.canReplace(own) && !NativeDetector.inNativeImage() ? BeanProxies.of(own, veto) : own;
    }

    private record Vetoed(LoadBalancedRetryPolicy policy, Retries retries) implements LoadBalancedRetryPolicy {

        /** The only method that is called exactly once for each failure. */
        @Override
        public void registerThrowable(LoadBalancedRetryContext context, Throwable failure) {
            policy.registerThrowable(context, failure);
            if (!policy.retryableException(failure)) {
                return;
            }
            if (context.isExhaustedOnly() || !policy.canRetryNextServer(context)) {
                retries.exhausted();
            } else if (!retries.permit(0)) {
                context.setExhaustedOnly();
            }
        }

        @Override
        public boolean canRetrySameServer(LoadBalancedRetryContext context) {
            return policy.canRetrySameServer(context);
        }

        @Override
        public boolean canRetryNextServer(LoadBalancedRetryContext context) {
            return policy.canRetryNextServer(context);
        }

        @Override
        public void close(LoadBalancedRetryContext context) {
            policy.close(context);
        }

        @Override
        public boolean retryableStatusCode(int status) {
            return policy.retryableStatusCode(status);
        }

        @Override
        public boolean retryableException(Throwable failure) {
            return policy.retryableException(failure);
        }
    }
}
