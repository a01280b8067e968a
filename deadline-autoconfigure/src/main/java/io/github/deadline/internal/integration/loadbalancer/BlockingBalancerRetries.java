package io.github.deadline.internal.integration.loadbalancer;

import io.github.deadline.internal.policy.retry.Retries;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryFactory;
import org.springframework.cloud.client.loadbalancer.LoadBalancedRetryPolicy;
import org.springframework.cloud.client.loadbalancer.ServiceInstanceChooser;
import org.springframework.retry.RetryListener;
import org.springframework.retry.backoff.BackOffPolicy;

/** Applies the veto to the load balancer's retries for RestTemplate, RestClient and OpenFeign. */
public final class BlockingBalancerRetries implements LoadBalancedRetryFactory {

    private final LoadBalancedRetryFactory own;

    public BlockingBalancerRetries(LoadBalancedRetryFactory own) {
        this.own = own;
    }

    /** Called once for each call, on its thread. */
    @Override
    public @Nullable LoadBalancedRetryPolicy createRetryPolicy(String service, ServiceInstanceChooser chooser) {
        LoadBalancedRetryPolicy policy = own.createRetryPolicy(service, chooser);
        Retries retries = Retries.beside();
        return policy == null || retries == null ? policy : new Vetoed(policy, retries);
    }

    @Override
    public RetryListener[] createRetryListeners(String service) {
        return own.createRetryListeners(service);
    }

    @Override
    public BackOffPolicy createBackOffPolicy(String service) {
        return own.createBackOffPolicy(service);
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
