package io.github.deadline.internal.integration.client;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.ClientAdapter;
import io.github.deadline.internal.support.instrument.LateBean;
import io.github.deadline.internal.support.instrument.Preloading;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/**
 * Instruments the beans of one family of clients, FactoryBean products included, and reports their coverage. It is
 * public for the Boot-specific configurations, and is no API.
 */
public final class ClientPostProcessor<A extends ClientAdapter>
        implements BeanPostProcessor, SmartInitializingSingleton, Ordered {

    private final LateBean<Outbound> outbound;
    private final A adapter;
    private final String integration;
    private final Switches switches;

    /** Null once the application has started. */
    private @Nullable List<Pass> secondPasses = new ArrayList<>();

    private record Pass(Object client, @Nullable String beanName) {}

    ClientPostProcessor(
            String integration,
            Switches switches,
            BeanFactory beans,
            Function<Supplier<@Nullable Outbound>, A> adapter) {
        this.integration = integration;
        this.switches = switches;
        this.outbound = new LateBean<>(beans, Outbound.class);
        this.adapter = adapter.apply(outbound::find);
        if (switches.isEnabled(integration)) {
            Preloading.start(integration, this.adapter::probe);
        }
    }

    /** Instruments a builder that cannot be replaced. */
    public void customize(Object builder) {
        if (switches.isEnabled(integration)) {
            adapter.customize(builder);
        }
    }

    /** Before any proxy hides the client. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return instrument(bean, beanName);
    }

    /** Instruments a client that can be changed in place, and may never become a bean. */
    public void instrumentInPlace(Object client) {
        if (switches.isEnabled(integration)) {
            instrument(client, null);
        }
    }

    /** What a builder bean is to do last with each such client. An excluded one undoes its customizers' work. */
    public Consumer<Object> lastStepOf(String builderName) {
        return switches.admits(integration, builderName, Coverage.Kind.CLIENT)
                ? this::instrumentInPlace
                : this::leaveOut;
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized Object leaveOut(Object client) {
        if (secondPasses != null) {
            secondPasses.removeIf(pass -> pass.client() == client);
        }
        return adapter.restore(client);
    }

    @SuppressWarnings("ReferenceEquality")
    private Object instrument(Object client, @Nullable String beanName) {
        if (!adapter.supports(client) || UntouchableBeans.include(client)) {
            return client;
        }
        if (beanName != null && !switches.admits(integration, beanName, Coverage.Kind.CLIENT)) {
            return leaveOut(client);
        }
        Object instrumented = adapter.instrument(client);
        if (beanName != null) {
            switches.report(beanName, adapter.coverage(instrumented));
        }
        synchronized (this) {
            if (secondPasses != null && instrumented == client) {
                secondPasses.add(new Pass(client, beanName));
            }
        }
        return instrumented;
    }

    /** A bean that is given a RestTemplate often sets another request factory on it, which displaces the starter's. */
    @Override
    public void afterSingletonsInstantiated() {
        // Now, since a first call during shutdown could no longer look it up.
        outbound.find();
        // Clients that are no beans may be left out too.
        if (switches.admits(integration, Coverage.Kind.CLIENT)) {
            switches.passes(integration, adapter.probe());
        }
        List<Pass> passes;
        synchronized (this) {
            passes = secondPasses;
            secondPasses = null;
        }
        if (passes != null) {
            passes.forEach(pass -> instrument(pass.client(), pass.beanName()));
        }
    }
}
