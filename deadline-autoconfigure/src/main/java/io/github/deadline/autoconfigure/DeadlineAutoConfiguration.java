package io.github.deadline.autoconfigure;

import static io.github.deadline.internal.budget.Modes.Table.ANY_DEPENDENCY;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Modes;
import io.github.deadline.internal.budget.UnseenWork;
import io.github.deadline.internal.extension.ApplicationIntegrations;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.reporting.Broadcast;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.DeadlineProperties.Mode;
import io.github.deadline.properties.RouteProperties;
import io.github.deadline.spi.Integrations;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.BoundConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;

/** The settings and the runtime. Every other auto-configuration comes after this one and is conditional on it. */
@AutoConfiguration
@ConditionalOnSwitch(name = "deadline.enabled", byDefault = true)
@EnableConfigurationProperties(DeadlineProperties.class)
public final class DeadlineAutoConfiguration {

    /** Conditions look for beans by name, since each look-up by type goes through all the application's beans. */
    public static final String RUNTIME = "deadlineRuntime";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanPreloader deadlineBeanPreloader() {
        return new BeanPreloader();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ConfigurationPropertiesBindHandlerAdvisor deadlineValueChecks() {
        return parent -> new MisreadValues(new EmptyValues(new ForeignKeys(parent)));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Application deadlineParts() {
        return new Application().start();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ContextHandle deadlineContextHandle() {
        return new ContextHandle();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Switches deadlineSwitches(Environment environment) {
        return new Switches(environment);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Integrations deadlineIntegrations(
            Environment environment, Switches deadlineSwitches, ContextHandle deadlineContextHandle) {
        return new ApplicationIntegrations(environment, deadlineSwitches, deadlineContextHandle.beans());
    }

    /** Once all settings are bound, since another class's may hold a variable's placeholder. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton deadlineSettingsCheck(
            ConfigurableApplicationContext context,
            DeadlineProperties properties,
            BoundConfigurationProperties bound,
            CoverageReport coverage,
            Switches switches) {
        return () -> {
            coverage.removeUncovered(switches::isSeen);
            switches.checkNames();
            UnreadVariables.check(context.getEnvironment(), bound.getAll().values());
            MisreadValues.checkKeys(context.getEnvironment());
            FixedByAot.check(properties, context);
        };
    }

    @Bean
    CoverageReport deadlineCoverageReport() {
        return new CoverageReport();
    }

    @Bean(defaultCandidate = false)
    Broadcast deadlineBroadcast(CoverageReport coverage) {
        return new Broadcast(coverage);
    }

    @Bean
    @Lazy(false)
    SmartInitializingSingleton deadlineSubscriptions(
            @Qualifier("deadlineBroadcast") Broadcast broadcast, ObjectProvider<Events> subscribers) {
        return () -> subscribers.orderedStream().forEach(broadcast::subscribe);
    }

    @Bean(RUNTIME)
    @Lazy(false)
    BudgetRuntime deadlineRuntime(
            Application application,
            DeadlineProperties properties,
            @Qualifier("deadlineBroadcast") Broadcast broadcast,
            ObjectProvider<Clock> clock,
            CoverageReport coverage,
            Switches switches,
            ResourceLoader classPath) {
        UnseenWork unseen = new UnseenWork();
        UncoveredClients.addTo(unseen, classPath);
        unseen.clients().forEach(coverage::addUncovered);
        BudgetRuntime runtime = new BudgetRuntime(
                clock.getIfAvailable(Clock::system),
                broadcast,
                modes(properties),
                Nanos.of(properties.reserve()),
                Nanos.of(properties.writeGrace()),
                unseen,
                application);
        switches.reportTo(runtime);
        return application.register(BudgetRuntime.class, runtime);
    }

    private static Modes modes(DeadlineProperties properties) {
        Map<String, Boolean> routes = new HashMap<>();
        for (RouteProperties route : properties.server().routes()) {
            if (route.mode() != null) {
                routes.putIfAbsent(route.name(), route.mode() == Mode.ENFORCE);
            }
        }
        Map<String, Boolean> dependencies = new HashMap<>();
        properties.dependencies().forEach((name, dependency) -> {
            if (dependency.mode() != null) {
                String key = ANY_DEPENDENCY.equalsIgnoreCase(name) ? ANY_DEPENDENCY : name;
                dependencies.put(key, dependency.mode() == Mode.ENFORCE);
            }
        });
        return new Modes(
                new Modes.Table(properties.mode() == Mode.ENFORCE, Map.copyOf(routes), Map.copyOf(dependencies)));
    }

    /** Eager, so that a wrong host stops start-up and not the first call. */
    @Bean
    @Lazy(false)
    Dependencies deadlineDependencies(
            DeadlineProperties properties, ObjectProvider<Guard.Factory> guards, ObjectProvider<Admission> admission) {
        return new Dependencies(
                properties.dependencies(),
                properties.server().headers().absolute(),
                guards.getIfAvailable(() -> Guard.Factory.MISSING),
                admission.getIfAvailable());
    }
}
