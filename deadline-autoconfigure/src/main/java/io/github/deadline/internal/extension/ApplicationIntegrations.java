package io.github.deadline.internal.extension;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.extension.ReceivedRequest.Arrival;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.LateBean;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.spi.InboundCall;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import io.github.deadline.spi.Work;
import java.net.SocketAddress;
import java.net.URI;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/** The SPI for one application. It looks its beans up late, so that a post-processor can depend on it. */
public final class ApplicationIntegrations implements Integrations, SmartInitializingSingleton {

    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9]*(-[a-z0-9]+)*");

    private final Environment environment;
    private final Switches switches;
    private final Supplier<BudgetRuntime> runtime;
    private final LateBean<Dependencies> dependencies;
    private final SingletonSupplier<InboundPolicy> inbound;
    private final Map<String, Integration> handles = new ConcurrentHashMap<>();

    public ApplicationIntegrations(Environment environment, Switches switches, BeanFactory beans) {
        this.environment = environment;
        this.switches = switches;
        this.runtime = LateBean.runtimeIn(beans);
        this.dependencies = new LateBean<>(beans, Dependencies.class);
        this.inbound = SingletonSupplier.of(() -> new InboundPolicy(
                beans.getBean(DeadlineProperties.class).server(),
                runtime.get(),
                path -> false,
                InstantSource.system(),
                false));
    }

    /** A client's first use may come during shutdown, when beans can no longer be looked up. */
    @Override
    public void afterSingletonsInstantiated() {
        var unused = runtime.get();
        dependencies();
    }

    private Dependencies dependencies() {
        return dependencies.orElseGet(() -> new Dependencies(Map.of()));
    }

    @Override
    public Integration named(String name) {
        Assert.isTrue(
                NAME.matcher(name).matches(),
                () -> "An integration's name must be lower-case words joined by dashes, but is '" + name + "'");
        switches.register(name);
        return handles.computeIfAbsent(name, Handle::new);
    }

    private final class Handle implements Integration {

        private final String name;
        private final Executor aborts;

        Handle(String name) {
            this.name = name;
            this.aborts = new Aborts(name + "-abort");
        }

        @Override
        public boolean isEnabled() {
            return switches.isEnabled(name);
        }

        @Override
        public boolean covers(String beanName) {
            boolean covered = switches.admits(name, beanName, Coverage.Kind.CLIENT);
            if (covered) {
                switches.report(beanName, Coverage.enforced(Coverage.Kind.CLIENT));
            }
            return covered;
        }

        @Override
        public void reportGap(String beanName, String reason, String fix) {
            switches.report(beanName, Coverage.notCovered(Coverage.Kind.CLIENT, reason, fix));
        }

        @Override
        public void reportPartial(String beanName, String reason, String fix) {
            switches.report(beanName, Coverage.partial(Coverage.Kind.CLIENT, reason, fix));
        }

        @Override
        public <T> T settings(Class<T> type) {
            return Binder.get(environment).bindOrCreate("deadline.integrations." + name, type);
        }

        @Override
        public void seesWritesOf(String client) {
            if (switches.isEnabled(name)) {
                switches.reportSeen(client);
            }
        }

        @Override
        public void declareRead(URI endpoint) {
            if (switches.isEnabled(name)) {
                dependencies().at(endpoint).declareRead(endpoint.getRawPath());
            }
        }

        @Override
        public Work current() {
            return work(runtime.get().currentBudget());
        }

        @Override
        public Work current(Function<Object, @Nullable Object> context) {
            return context.apply(Budget.class) instanceof Budget budget ? work(budget) : current();
        }

        @Override
        public InboundScope receive(String route, boolean safe, Function<String, @Nullable String> headers) {
            InboundCall call = open(route, safe, headers, () -> true);
            return new ReceivedRequest.OnThread(call, call.enter());
        }

        @Override
        public InboundCall accept(
                String route, boolean safe, @Nullable SocketAddress peer, Function<String, @Nullable String> headers) {
            return open(route, safe, headers, () -> Arrival.isInternal(peer, headers));
        }

        private InboundCall open(
                String route, boolean safe, Function<String, @Nullable String> headers, BooleanSupplier internal) {
            return ReceivedRequest.open(
                    inbound.obtain(), new Arrival("/" + name + "/" + route, safe, headers, internal));
        }

        private Work work(Budget budget) {
            return new BudgetedWork(name, budget, dependencies(), aborts);
        }
    }
}
