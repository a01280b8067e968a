package io.github.deadline.internal.integration.okhttp;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import okhttp3.OkHttpClient;
import org.springframework.ai.openai.http.okhttp.OpenAiHttpClientBuilderCustomizer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Covers OkHttp's client beans. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(OkHttpClient.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineOkHttpAutoConfiguration {

    @Bean
    static BeanPostProcessor deadlineOkHttpClients(Integrations deadlineIntegrations) {
        return new OkHttpPostProcessor(deadlineIntegrations.named("okhttp"));
    }

    /** Spring AI 2 calls OpenAI through an OkHttp client that is no bean. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(OpenAiHttpClientBuilderCustomizer.class)
    static class OpenAi {

        @Bean
        OpenAiHttpClientBuilderCustomizer deadlineOpenAiClient(Integrations integrations) {
            Integration models = integrations.named("spring-ai");
            return client -> {
                if (models.isEnabled()) {
                    client.interceptor(new FinalExpiry()).interceptor(new BudgetInterceptor(models));
                }
            };
        }
    }
}
