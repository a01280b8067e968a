package io.github.deadline.internal.integration.security;

import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.security.authentication.AuthenticationManager;

/** Watches Spring Security's logins. */
@AutoConfiguration(after = DeadlineInboundAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineInboundAutoConfiguration.POLICY)
@ConditionalOnClass(AuthenticationManager.class)
public final class DeadlineSecurityAutoConfiguration {

    @Bean
    static BeanPostProcessor deadlineLoginChecks(BeanFactory beans, Switches switches) {
        LoginChecks checks = new LoginChecks(beans);
        return new BeanPostProcessor() {
            @Override
            @SuppressWarnings("ReferenceEquality")
            public Object postProcessAfterInitialization(Object bean, String name) {
                Object watched = checks.postProcessAfterInitialization(bean, name);
                return watched != bean && switches.admits("security", name, Coverage.Kind.OTHER) ? watched : bean;
            }
        };
    }

    @Bean
    FailedLogins deadlineFailedLogins() {
        return new FailedLogins();
    }
}
