package io.github.deadline.internal.integration.client;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.integration.webclient.WebClientAdapter;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.ContextHandle;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Bounds the application's RestTemplate, RestClient and WebClient beans, and what their builder beans build. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "org.springframework.web.client.RestClient")
public final class DeadlineClientAutoConfiguration {

    public static final String OUTBOUND = "deadlineOutbound";

    @Bean(OUTBOUND)
    @Lazy(false)
    Outbound deadlineOutbound(BudgetRuntime runtime, Dependencies dependencies) {
        return runtime.application().register(Outbound.class, new Outbound(runtime, dependencies));
    }

    @Bean
    static ClientPostProcessor<RestClientAdapter> deadlineRestClientPostProcessor(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches) {
        return new ClientPostProcessor<>(
                "restclient", deadlineSwitches, deadlineContextHandle.beans(), RestClientAdapter::new);
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.web.client.RestTemplate")
    static ClientPostProcessor<RestTemplateAdapter> deadlineRestTemplatePostProcessor(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches) {
        return new ClientPostProcessor<>(
                "resttemplate", deadlineSwitches, deadlineContextHandle.beans(), RestTemplateAdapter::new);
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
    static ClientPostProcessor<WebClientAdapter> deadlineWebClientPostProcessor(
            ContextHandle deadlineContextHandle, Switches deadlineSwitches) {
        return new ClientPostProcessor<>(
                "webclient",
                deadlineSwitches,
                deadlineContextHandle.beans(),
                own -> new WebClientAdapter(budget -> own.get()));
    }
}
