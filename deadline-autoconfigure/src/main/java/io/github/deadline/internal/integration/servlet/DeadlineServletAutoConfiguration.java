package io.github.deadline.internal.integration.servlet;

import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.policy.inbound.ExpiryHandlers;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import io.github.deadline.internal.support.servlet.ServletReplies;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.DispatcherServlet;

/** Budgets for the requests of a servlet application. */
@AutoConfiguration(after = DeadlineInboundAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineInboundAutoConfiguration.POLICY)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class DeadlineServletAutoConfiguration {

    private static final String SECURITY_FILTER = "springSecurityFilterChain";
    private static final int DEFAULT_SECURITY_ORDER = -100;

    @Bean
    ServletReplies deadlineServletReplies(ProblemWriter problems, BudgetRuntime runtime, ListableBeanFactory beans) {
        return new ServletReplies(problems, runtime, beans);
    }

    @Bean
    FilterRegistrationBean<DeadlineFilter> deadlineOpeningFilter(
            InboundPolicy policy, ServletReplies replies, Entrance entrance, BeanFactory beans) {
        FilterRegistrationBean<DeadlineFilter> registration = new FilterRegistrationBean<>(
                new DeadlineFilter(policy, replies, new EntranceFilter(entrance), beans.containsBean(SECURITY_FILTER)));
        registration.setOrder(DeadlineFilter.ORDER);
        registration.setDispatcherTypes(EnumSet.complementOf(EnumSet.of(DispatcherType.FORWARD)));
        return registration;
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.security.web.FilterChainProxy")
    FilterRegistrationBean<AfterSecurityFilter> deadlineAfterSecurityFilter(
            BeanFactory beans, Environment environment) {
        FilterRegistrationBean<AfterSecurityFilter> registration =
                new FilterRegistrationBean<>(new AfterSecurityFilter());
        registration.setEnabled(beans.containsBean(SECURITY_FILTER));
        int security = environment.getProperty("spring.security.filter.order", Integer.class, DEFAULT_SECURITY_ORDER);
        // Ahead of the filter that opens the budget, it would have none to put in force.
        registration.setOrder(Math.max(security, DeadlineFilter.ORDER) + 1);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR);
        return registration;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DispatcherServlet.class)
    static class Mvc {

        @Bean
        DeadlineMvcConfigurer deadlineMvcConfigurer(
                ApplicationContext context, ServletReplies replies, ObjectProvider<Admission> admission) {
            return new DeadlineMvcConfigurer(new ExpiryHandlers(context), replies, admission.getIfAvailable());
        }

        @Bean
        EffectsAdvice deadlineEffectsAdvice() {
            return new EffectsAdvice();
        }
    }
}
