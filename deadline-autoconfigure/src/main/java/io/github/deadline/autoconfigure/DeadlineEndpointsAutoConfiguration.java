package io.github.deadline.autoconfigure;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.reporting.ApplicationFrames;
import io.github.deadline.internal.reporting.BudgetSuggestions;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.reporting.DeadlineEndpoint;
import io.github.deadline.internal.reporting.PoolWaitEndpoint;
import io.github.deadline.internal.reporting.RecentRequests;
import io.github.deadline.internal.reporting.RetryAmplificationEndpoint;
import io.github.deadline.internal.reporting.RouteFigures;
import io.github.deadline.properties.DeadlineProperties;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** The Actuator endpoints. Each gathers its figures only where it is exposed. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
public final class DeadlineEndpointsAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint(DeadlineEndpoint.class)
    RouteFigures deadlineRouteFigures(BudgetRuntime runtime, DeadlineProperties properties) {
        return new RouteFigures(runtime.clock(), properties.reporting().window());
    }

    @Bean
    @ConditionalOnAvailableEndpoint(DeadlineEndpoint.class)
    RecentRequests deadlineRecentRequests(BudgetRuntime runtime, BeanFactory beans) {
        return new RecentRequests(runtime.clock(), ApplicationFrames.of(beans));
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    DeadlineEndpoint deadlineOverviewEndpoint(
            BudgetRuntime runtime,
            DeadlineProperties properties,
            RouteFigures routes,
            RecentRequests recent,
            CoverageReport coverage,
            ObjectProvider<ExemptPaths> exempt,
            ObjectProvider<Admission> admissions,
            Environment environment) {
        BudgetSuggestions suggestions = new BudgetSuggestions(
                properties.server().routes(),
                environment.getProperty("spring.mvc.servlet.path", ""),
                exempt.getIfAvailable(() -> path -> false));
        Admission admission = admissions.getIfAvailable();
        return new DeadlineEndpoint(
                properties,
                runtime.modes(),
                routes,
                recent,
                coverage,
                suggestions,
                admission == null ? List::of : admission::bottlenecks);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    PoolWaitEndpoint poolWaitEndpoint(BudgetRuntime runtime, DeadlineProperties properties, BeanFactory beans) {
        boolean openInView = beans.containsBean("openEntityManagerInViewInterceptor");
        return new PoolWaitEndpoint(runtime.clock(), properties.reporting().window(), openInView);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    RetryAmplificationEndpoint retryAmplificationEndpoint(BudgetRuntime runtime, DeadlineProperties properties) {
        return new RetryAmplificationEndpoint(
                runtime.clock(), properties.reporting().window());
    }
}
