package io.github.deadline.internal.integration.security;

import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.spi.Integrations;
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
    static LoginChecks deadlineLoginChecks(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches, Integrations deadlineIntegrations) {
        return new LoginChecks(deadlineContextHandle.beans(), deadlineSwitches, deadlineIntegrations.named("security"));
    }

    @Bean
    FailedLogins deadlineFailedLogins() {
        return new FailedLogins();
    }
}
