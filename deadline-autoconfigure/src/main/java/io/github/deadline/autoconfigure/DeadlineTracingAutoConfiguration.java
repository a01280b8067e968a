package io.github.deadline.autoconfigure;

import io.github.deadline.internal.reporting.ApplicationFrames;
import io.github.deadline.internal.reporting.SpanTags;
import io.github.deadline.internal.reporting.TraceIdHandler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Tags on spans, and trace ids in reports. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "io.micrometer.tracing.Tracer")
@ConditionalOnWebApplication
public final class DeadlineTracingAutoConfiguration {

    @Bean
    TraceIdHandler deadlineTraceIdHandler() {
        return new TraceIdHandler();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlets {

        @Bean
        SpanTags deadlineSpanTags(BeanFactory beans) {
            return SpanTags.forServlets(ApplicationFrames.of(beans));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        SpanTags deadlineSpanTags(BeanFactory beans) {
            return SpanTags.forWebFlux(ApplicationFrames.of(beans));
        }
    }
}
