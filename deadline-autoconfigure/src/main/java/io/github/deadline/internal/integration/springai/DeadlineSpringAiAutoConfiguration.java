package io.github.deadline.internal.integration.springai;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/**
 * Covers Spring AI's auto-configured models. A model that is made by hand is left as it is, since its retry may be one
 * that the starter cannot veto, and would back off for minutes after an expiry.
 */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(name = "org.springframework.ai.model.Model")
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineSpringAiAutoConfiguration {

    private static final String NAME = "spring-ai";

    @Bean
    @Lazy(false)
    SmartInitializingSingleton deadlineModelEndpoints(
            Integrations integrations, Environment environment, ConfigurableListableBeanFactory beans) {
        Integration models = integrations.named(NAME);
        return () -> ModelEndpoints.of(environment, vendor -> hasAutoConfiguredModel(beans, vendor))
                .forEach(models::declareRead);
    }

    private static boolean hasAutoConfiguredModel(ConfigurableListableBeanFactory beans, String vendor) {
        String configurations = "org.springframework.ai.model." + vendor + ".autoconfigure.";
        // A chat model that the application declares takes the place of Spring AI's.
        return Stream.of(beans.getBeanDefinitionNames())
                .filter(name -> name.endsWith("ChatModel"))
                .map(name -> beans.getBeanDefinition(name).getFactoryBeanName())
                .anyMatch(factory -> factory != null && factory.startsWith(configurations));
    }
}
