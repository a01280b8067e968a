package io.github.deadline.internal.integration.cloud;

import io.github.deadline.internal.policy.outbound.Outbound;
import java.util.Map;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.CompletionContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancerLifecycle;
import org.springframework.cloud.client.loadbalancer.Request;
import org.springframework.cloud.client.loadbalancer.RequestDataContext;
import org.springframework.cloud.client.loadbalancer.Response;
import org.springframework.web.servlet.function.RouterFunctions;

/** Notes the service of an {@code lb://} route on its request, of which the MVC gateway keeps only the address. */
public final class ServletGatewayServices implements LoadBalancerLifecycle<Object, Object, ServiceInstance> {

    @Override
    public void onStartRequest(Request<Object> request, Response<ServiceInstance> chosen) {
        if (request.getContext() instanceof RequestDataContext context
                && context.getClientRequest() != null
                && chosen.hasServer()) {
            Map<String, Object> attributes = context.getClientRequest().getAttributes();
            String service = chosen.getServer().getServiceId();
            // Every load-balanced client comes here, and only a route's attributes are a server request's.
            if (service != null && attributes != null && attributes.containsKey(RouterFunctions.REQUEST_ATTRIBUTE)) {
                attributes.put(Outbound.SERVICE_ID, service);
            }
        }
    }

    @Override
    public void onStart(Request<Object> request) {}

    @Override
    public void onComplete(CompletionContext<Object, ServiceInstance, Object> completion) {}
}
