package io.github.deadline.internal.integration.feign;

import feign.Capability;
import feign.Client;
import feign.Retryer;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClient;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.cloud.openfeign.loadbalancer.FeignBlockingLoadBalancerClient;
import org.springframework.cloud.openfeign.loadbalancer.LoadBalancerFeignRequestTransformer;
import org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient;
import org.springframework.core.Ordered;

/** Bounds each OpenFeign client's transport, beneath its load balancer, and puts its retryer under the veto. */
public final class FeignCapability implements Capability, Ordered {

    /** The clients that a thread is building, innermost first. Feign does not tell a capability whose it is. */
    private static final ThreadLocal<List<String>> BUILDING = ThreadLocal.withInitial(ArrayList::new);

    private final Switches switches;
    private final boolean enabled;
    private final Outbound outbound;

    FeignCapability(Outbound outbound, Switches switches) {
        this.outbound = outbound;
        this.switches = switches;
        this.enabled = switches.admits("feign", Coverage.Kind.CLIENT);
        if (enabled) {
            switches.passes("feign", FeignRetryer.probe());
        }
    }

    static void building(String beanName) {
        BUILDING.get().add(0, beanName);
    }

    static void built(String beanName) {
        BUILDING.get().remove(beanName);
    }

    private boolean applies() {
        List<String> names = BUILDING.get();
        return names.isEmpty() ? enabled : switches.covers("feign", names.get(0));
    }

    /** Before other capabilities hide the transport. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** A balancer is copied, because it is a bean that all clients share and has no setter. */
    @Override
    public Client enrich(Client client) {
        if (!applies()) {
            return client;
        }
        if (!isBalancer(client)) {
            return new FeignAdapter(client, outbound);
        }
        if (probe(client) != null) {
            return client;
        }
        Client transport = new FeignAdapter(transportOf(client), outbound);
        LoadBalancerClient balancer = get(PrivateField.BALANCER_CLIENT, client);
        LoadBalancerClientFactory instances = get(PrivateField.BALANCER_INSTANCES, client);
        List<LoadBalancerFeignRequestTransformer> transformers = get(PrivateField.BALANCER_TRANSFORMERS, client);
        return client instanceof FeignBlockingLoadBalancerClient
                ? new FeignBlockingLoadBalancerClient(transport, balancer, instances, transformers)
                : new RetryableFeignBlockingLoadBalancerClient(
                        transport, balancer, get(PrivateField.BALANCER_RETRIES, client), instances, transformers);
    }

    @Override
    public Retryer enrich(Retryer retryer) {
        return retryer.equals(Retryer.NEVER_RETRY) || !applies() ? retryer : new FeignRetryer(retryer, null);
    }

    Coverage coverage(@Nullable Client client) {
        if (client == null || !isBalancer(client)) {
            return FeignAdapter.coverage(client);
        }
        Coverage gap = probe(client);
        return gap != null ? gap : FeignAdapter.coverage(transportOf(client));
    }

    private static @Nullable Coverage probe(Client balancer) {
        return Stream.of(
                        PrivateField.BALANCER_CLIENT,
                        PrivateField.BALANCER_INSTANCES,
                        PrivateField.BALANCER_TRANSFORMERS,
                        PrivateField.BALANCER_RETRIES)
                .filter(field -> field != PrivateField.BALANCER_RETRIES
                        || !(balancer instanceof FeignBlockingLoadBalancerClient))
                .filter(field -> !field.isIn(balancer.getClass()))
                .findFirst()
                .map(field ->
                        field.gap(Coverage.Kind.CLIENT, Coverage.Level.NOT_COVERED, "its calls ignore the budget"))
                .orElse(null);
    }

    private static Client transportOf(Client balancer) {
        return balancer instanceof FeignBlockingLoadBalancerClient plain
                ? plain.getDelegate()
                : ((RetryableFeignBlockingLoadBalancerClient) balancer).getDelegate();
    }

    /** Not a subclass, which a copy would lose. */
    private static boolean isBalancer(Client client) {
        return client.getClass() == FeignBlockingLoadBalancerClient.class
                || client.getClass() == RetryableFeignBlockingLoadBalancerClient.class;
    }

    // Each value goes back to the constructor that it came from, nulls included.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    private static <T> T get(PrivateField field, Client balancer) {
        return (T) field.read(balancer, Object.class);
    }
}
