package io.github.deadline.internal.integration.executor;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Switches;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcRegistrations;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Keeps the budget with a Kotlin handler. It comes last, so that any other {@code WebMvcRegistrations} wins. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnClass(name = "kotlinx.coroutines.reactor.ReactorContext")
public final class DeadlineCoroutinesAutoConfiguration {

    private static final String MVC = "org.springframework.web.servlet.DispatcherServlet";
    private static final String BOOT3_REGISTRATIONS =
            "org.springframework.boot.autoconfigure.web.servlet.WebMvcRegistrations";
    private static final String BOOT4_REGISTRATIONS =
            "org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations";

    private static boolean isOn(Switches switches) {
        return switches.admits("coroutines", Coverage.Kind.OTHER);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        @Nullable
        CoroutineWebFilter deadlineCoroutineWebFilter(Switches switches) {
            return isOn(switches) ? new CoroutineWebFilter() : null;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = {MVC, BOOT3_REGISTRATIONS})
    @ConditionalOnMissingBean(type = BOOT3_REGISTRATIONS)
    static class Boot3Mvc {

        @Bean
        WebMvcRegistrations deadlineCoroutineHandlers(Switches switches) {
            return new WebMvcRegistrations() {
                @Override
                public @Nullable RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
                    return isOn(switches) ? new CoroutineHandlerAdapter() : null;
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = {MVC, BOOT4_REGISTRATIONS})
    @ConditionalOnMissingBean(type = BOOT4_REGISTRATIONS)
    static class Boot4Mvc {

        @Bean
        org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations deadlineCoroutineHandlers(Switches switches) {
            return new org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations() {
                @Override
                public @Nullable RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
                    return isOn(switches) ? new CoroutineHandlerAdapter() : null;
                }
            };
        }
    }
}
