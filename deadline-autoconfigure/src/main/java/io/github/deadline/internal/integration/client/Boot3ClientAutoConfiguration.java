package io.github.deadline.internal.integration.client;

import io.github.deadline.internal.integration.webclient.WebClientAdapter;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.web.client.RestClientCustomizer;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.boot.web.client.RestTemplateCustomizer;
import org.springframework.boot.web.reactive.function.client.WebClientCustomizer;
import org.springframework.context.annotation.Bean;

/** Reaches {@code RestTemplateBuilder}, and builders that Boot 3.5 configures outside any bean. */
@AutoConfiguration(after = DeadlineClientAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineClientAutoConfiguration.OUTBOUND)
@ConditionalOnClass({RestClientCustomizer.class, RestTemplateBuilder.class})
public final class Boot3ClientAutoConfiguration {

    @Bean
    RestClientCustomizer deadlineRestClientCustomizer(ClientPostProcessor<RestClientAdapter> clients) {
        return clients::customize;
    }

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

    @Bean
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
    WebClientCustomizer deadlineWebClientCustomizer(ClientPostProcessor<WebClientAdapter> clients) {
        return clients::customize;
    }
}
