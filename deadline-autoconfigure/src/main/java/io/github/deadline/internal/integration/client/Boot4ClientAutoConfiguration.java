package io.github.deadline.internal.integration.client;

import io.github.deadline.internal.integration.webclient.WebClientAdapter;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.restclient.RestClientCustomizer;
import org.springframework.boot.restclient.RestTemplateBuilder;
import org.springframework.boot.restclient.RestTemplateCustomizer;
import org.springframework.boot.webclient.WebClientCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** Reaches {@code RestTemplateBuilder}, service groups, and builders that Boot 4 configures outside any bean. */
@AutoConfiguration(after = DeadlineClientAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineClientAutoConfiguration.OUTBOUND)
@ConditionalOnClass(name = ServiceGroupConfigurer.OWNER)
public final class Boot4ClientAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RestClientCustomizer.class)
    static class RestClients {

        @Bean
        RestClientCustomizer deadlineRestClientCustomizer(ClientPostProcessor<RestClientAdapter> clients) {
            return clients::customize;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RestTemplateBuilder.class)
    @SuppressWarnings("removal") // The condition covers the release that drops these types.
    static class RestTemplates {

        @Bean
        RestTemplateCustomizer deadlineRestTemplateCustomizer(ClientPostProcessor<RestTemplateAdapter> templates) {
            return templates::instrumentInPlace;
        }

        /** A builder bean that the application made itself has none of the customizer beans. */
        @Bean
        static BeanPostProcessor deadlineRestTemplateBuilderPostProcessor(
                ObjectProvider<ClientPostProcessor<RestTemplateAdapter>> templates) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String beanName) {
                    return bean.getClass() == RestTemplateBuilder.class && !UntouchableBeans.include(bean)
                            ? ((RestTemplateBuilder) bean)
                                    .additionalCustomizers(templates.getObject().lastStepOf(beanName)::accept)
                            : bean;
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            value = WebClientCustomizer.class,
            name = "org.springframework.web.reactive.function.client.WebClient")
    static class WebClients {

        @Bean
        WebClientCustomizer deadlineWebClientCustomizer(ClientPostProcessor<WebClientAdapter> clients) {
            return clients::customize;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = RestClientGroups.CONFIGURER)
    static class RestClientGroups {

        static final String CONFIGURER = "org.springframework.web.client.support.RestClientHttpServiceGroupConfigurer";

        @Bean
        ServiceGroupConfigurer<RestClient.Builder> deadlineRestClientGroups(
                ClientPostProcessor<RestClientAdapter> clients) {
            return new ServiceGroupConfigurer<>(CONFIGURER, RestClient.Builder.class, clients::customize);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = WebClientGroups.CONFIGURER)
    static class WebClientGroups {

        static final String CONFIGURER =
                "org.springframework.web.reactive.function.client.support.WebClientHttpServiceGroupConfigurer";

        @Bean
        ServiceGroupConfigurer<WebClient.Builder> deadlineWebClientGroups(
                ClientPostProcessor<WebClientAdapter> clients) {
            return new ServiceGroupConfigurer<>(CONFIGURER, WebClient.Builder.class, clients::customize);
        }
    }
}
