package io.github.deadline.internal.integration.webflux;

import static io.github.deadline.internal.integration.webflux.DeadlineWebFilter.SECURITY_FILTER;

import io.github.deadline.autoconfigure.DeadlineAdmissionAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;

/** Budgets for the exchanges of a WebFlux application. */
@AutoConfiguration(after = {DeadlineInboundAutoConfiguration.class, DeadlineAdmissionAutoConfiguration.class})
@ConditionalOnBean(name = DeadlineInboundAutoConfiguration.POLICY)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class DeadlineWebFluxAutoConfiguration {

    @Bean
    ExchangeReplies deadlineExchangeReplies(ProblemWriter problems, BudgetRuntime runtime, ApplicationContext context) {
        return new ExchangeReplies(problems, runtime, context);
    }

    @Bean
    DeadlineWebFilter deadlineOpeningWebFilter(
            InboundPolicy policy, ExchangeReplies replies, Entrance entrance, ApplicationContext context) {
        return new DeadlineWebFilter(policy, replies, new EntranceWebFilter(entrance), isSecured(context));
    }

    @Bean
    @Nullable
    AfterSecurityWebFilter deadlineAfterSecurityWebFilter(ApplicationContext context) {
        return isSecured(context) ? new AfterSecurityWebFilter() : null;
    }

    @Bean
    @ConditionalOnBean(name = DeadlineAdmissionAutoConfiguration.ADMISSION)
    AdmissionAdapter deadlineAdmissionAdapter(Admission admission, ObjectProvider<HandlerAdapter> adapters) {
        return new AdmissionAdapter(admission.door(), adapters);
    }

    @Bean
    HttpHandlerDecoratorFactory deadlineCallerAddresses(BeanFactory beans) {
        return beans.containsBean(WebHttpHandlerBuilder.FORWARDED_HEADER_TRANSFORMER_BEAN_NAME)
                ? new CallerAddresses()
                : handler -> handler;
    }

    @Bean
    ExpiryBypassAdapter deadlineExpiryBypassAdapter(
            ObjectProvider<RequestMappingHandlerAdapter> controllers, Switches switches) {
        switches.passes(
                "webflux",
                PrivateField.probe(
                        Coverage.Kind.OTHER,
                        Coverage.Level.PARTIAL,
                        "a catch-all handler answers for an expiry that a controller throws",
                        PrivateField.REACTOR_RESUME));
        return new ExpiryBypassAdapter(SingletonSupplier.of(
                () -> controllers.orderedStream().findFirst().orElseThrow()));
    }

    private static boolean isSecured(ApplicationContext context) {
        ClassLoader loader = context.getClassLoader();
        return ClassUtils.isPresent(SECURITY_FILTER, loader)
                && context.getBeanNamesForType(ClassUtils.resolveClassName(SECURITY_FILTER, loader), true, false).length
                        > 0;
    }
}
