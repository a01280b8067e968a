package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.inbound.ExpiryHandlers;
import io.github.deadline.internal.support.servlet.ServletReplies;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.support.DefaultHandlerExceptionResolver;

/** Adds the door, and the reply to an expiry, to Spring MVC. */
public final class DeadlineMvcConfigurer implements WebMvcConfigurer {

    private final ExpiryHandlers handlers;
    private final ServletReplies replies;
    private final @Nullable Admission admission;

    public DeadlineMvcConfigurer(ExpiryHandlers handlers, ServletReplies replies, @Nullable Admission admission) {
        this.handlers = handlers;
        this.replies = replies;
        this.admission = admission;
    }

    /** Ahead of the application's interceptors, which may write. */
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        if (admission != null) {
            registry.addInterceptor(new AdmissionInterceptor(admission.door())).order(Ordered.HIGHEST_PRECEDENCE + 1);
        }
    }

    @Override
    public void extendHandlerExceptionResolvers(List<HandlerExceptionResolver> resolvers) {
        List<HandlerExceptionResolver> annotationResolvers = resolvers.stream()
                .filter(ExceptionHandlerExceptionResolver.class::isInstance)
                .toList();
        resolvers.add(0, new ExpiryResolver(handlers, replies, annotationResolvers));
        resolvers.stream()
                .filter(DefaultHandlerExceptionResolver.class::isInstance)
                .findFirst()
                .ifPresent(springs -> resolvers.add(resolvers.indexOf(springs), new LostLinkResolver()));
    }
}
