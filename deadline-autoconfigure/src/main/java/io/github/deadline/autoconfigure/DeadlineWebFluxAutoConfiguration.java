package io.github.deadline.autoconfigure;

import io.github.deadline.internal.inbound.ExpiryHandlers;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.webflux.CallerAddresses;
import io.github.deadline.internal.webflux.DeadlineWebFilter;
import io.github.deadline.internal.webflux.ExchangeReplies;
import io.github.deadline.internal.webflux.ExpiryBypassAdapter;
import io.github.deadline.internal.webflux.ProtectedRouteWebFilter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/** Budgets for the exchanges of a WebFlux application. */
@AutoConfiguration(after = DeadlineInboundAutoConfiguration.class)
@ConditionalOnBean(InboundPolicy.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class DeadlineWebFluxAutoConfiguration {

    @Bean
    DeadlineWebFilter deadlineWebFilter(
            InboundPolicy policy, ApplicationContext context, ObjectProvider<HandlerResultHandler> resultHandlers) {
        return new DeadlineWebFilter(policy, new ExchangeReplies(new ExpiryHandlers(context), resultHandlers));
    }

    @Bean
    ProtectedRouteWebFilter deadlineProtectedRouteWebFilter() {
        return new ProtectedRouteWebFilter();
    }

    @Bean
    CallerAddresses deadlineCallerAddresses() {
        return new CallerAddresses();
    }

    @Bean
    ExpiryBypassAdapter deadlineExpiryBypassAdapter(ObjectProvider<RequestMappingHandlerAdapter> controllers) {
        return new ExpiryBypassAdapter(SingletonSupplier.of(
                () -> controllers.orderedStream().findFirst().orElseThrow()));
    }
}
