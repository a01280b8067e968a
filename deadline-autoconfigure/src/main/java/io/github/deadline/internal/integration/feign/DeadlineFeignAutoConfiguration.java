package io.github.deadline.internal.integration.feign;

import feign.Capability;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.openfeign.FeignClientFactory;
import org.springframework.context.annotation.Bean;

/** Puts OpenFeign's clients under the budget. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass({Capability.class, FeignClientFactory.class})
public final class DeadlineFeignAutoConfiguration {

    @Bean
    FeignCapability deadlineFeignCapability(Outbound outbound, Switches switches) {
        return new FeignCapability(outbound, switches);
    }

    @Bean
    static FeignCoverage deadlineFeignCoverage(ContextHandle deadlineContextHandle) {
        return new FeignCoverage(deadlineContextHandle.beans());
    }
}
