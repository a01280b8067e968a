package io.github.deadline.internal.integration.security;

import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.spi.Integrations;
import org.springframework.beans.factory.BeanFactory;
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
    static LoginChecks deadlineLoginChecks(BeanFactory beans, Switches switches, Integrations integrations) {
        return new LoginChecks(beans, switches, integrations.named("security"));
    }

    @Bean
    FailedLogins deadlineFailedLogins() {
        return new FailedLogins();
    }
}
