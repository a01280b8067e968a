package io.github.deadline.internal.cloud;

import feign.Capability;
import feign.Client;
import feign.Retryer;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.instrument.Switches;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.cloud.openfeign.loadbalancer.FeignBlockingLoadBalancerClient;
import org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient;
import org.springframework.core.Ordered;

/** Bounds each OpenFeign client's transport, beneath its load balancer, and puts its retryer under the veto. */
public final class FeignCapability implements Capability, Ordered {

    /** The clients that a thread is building, innermost first. Feign does not tell a capability whose it is. */
    private static final ThreadLocal<List<String>> BUILDING = ThreadLocal.withInitial(ArrayList::new);

    private final Switches switches;
    private final boolean enabled;
    private final UnaryOperator<Client> bound;
    private final Function<@Nullable Client, Coverage> coverage;

    /** Both functions take a transport. Null stands for Feign's default one. */
    public FeignCapability(
            Switches switches, UnaryOperator<Client> bound, Function<@Nullable Client, Coverage> coverage) {
        this.switches = switches;
        this.enabled = switches.admits("feign", Coverage.Kind.CLIENT);
        this.bound = bound;
        this.coverage = coverage;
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
            return bound.apply(client);
        }
        Fields own = new Fields(new DirectFieldAccessor(client));
        Client transport = bound.apply(own.get("delegate"));
        LoadBalancerClientFactory instances = own.get("loadBalancerClientFactory");
        return client instanceof FeignBlockingLoadBalancerClient
                ? new FeignBlockingLoadBalancerClient(
                        transport, own.get("loadBalancerClient"), instances, own.get("transformers"))
                : new RetryableFeignBlockingLoadBalancerClient(
                        transport,
                        own.get("loadBalancerClient"),
                        own.get("loadBalancedRetryFactory"),
                        instances,
                        own.get("transformers"));
    }

    @Override
    public Retryer enrich(Retryer retryer) {
        return retryer.equals(Retryer.NEVER_RETRY) || !applies() ? retryer : new FeignRetryer(retryer, null);
    }

    Coverage coverage(@Nullable Client client) {
        return coverage.apply(
                client != null && isBalancer(client)
                        ? new Fields(new DirectFieldAccessor(client)).<Client>get("delegate")
                        : client);
    }

    /** Not a subclass, which a copy would lose. */
    private static boolean isBalancer(Client client) {
        return client.getClass() == FeignBlockingLoadBalancerClient.class
                || client.getClass() == RetryableFeignBlockingLoadBalancerClient.class;
    }

    private record Fields(DirectFieldAccessor accessor) {

        // Each value goes back to the constructor that it came from, nulls included.
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
        <T> T get(String name) {
            return (T) accessor.getPropertyValue(name);
        }
    }
}
