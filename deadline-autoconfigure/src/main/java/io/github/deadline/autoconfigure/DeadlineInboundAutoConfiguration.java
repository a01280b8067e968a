package io.github.deadline.autoconfigure;

import io.github.deadline.http.ProblemCustomizer;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import io.github.deadline.internal.reporting.EntranceEndpoint;
import io.github.deadline.properties.DeadlineProperties;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.util.pattern.PathPattern;

/** What both web stacks share: the inbound policy, and the limit at the entrance. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(PathPattern.class)
@ConditionalOnWebApplication
public final class DeadlineInboundAutoConfiguration {

    public static final String POLICY = "deadlineInboundPolicy";

    @Bean(POLICY)
    InboundPolicy deadlineInboundPolicy(
            DeadlineProperties properties,
            BudgetRuntime runtime,
            ObjectProvider<ExemptPaths> exempt,
            ApplicationContext context) {
        boolean peerHidden = ForwardedPeers.areHidden(
                context.getEnvironment(), name -> ClassUtils.isPresent(name, context.getClassLoader()));
        ExemptPaths paths = exempt.getIfAvailable(() -> path -> false);
        return new InboundPolicy(properties.server(), runtime, paths, InstantSource.system(), peerHidden)
                .naming(new ControllerPatterns(context));
    }

    /** The customizer is looked up late, because filters are made before the application's other beans. */
    @Bean
    ProblemWriter deadlineProblemWriter(ObjectProvider<ProblemCustomizer> beans) {
        Supplier<List<ProblemCustomizer>> customizers =
                SingletonSupplier.of(() -> beans.orderedStream().toList());
        return new ProblemWriter(problem -> customizers.get().forEach(customizer -> customizer.customize(problem)));
    }

    /** Installed even with no limit, so that one can be set during an incident. */
    @Bean
    Entrance deadlineEntrance(DeadlineProperties properties, BudgetRuntime runtime) {
        return new Entrance(runtime.clock(), properties.server().entranceLimits());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({PathMappedEndpoints.class, ConditionalOnAvailableEndpoint.class})
    static class Actuator {

        @Bean
        ExemptPaths deadlineActuatorPaths(ObjectProvider<PathMappedEndpoints> endpoints, Environment environment) {
            return new ActuatorPaths(endpoints, environment);
        }

        @Bean
        @ConditionalOnAvailableEndpoint
        EntranceEndpoint deadlineEntranceEndpoint(Entrance entrance) {
            return new EntranceEndpoint(entrance);
        }
    }
}
