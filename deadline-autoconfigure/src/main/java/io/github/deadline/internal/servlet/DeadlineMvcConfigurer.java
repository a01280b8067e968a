package io.github.deadline.internal.servlet;

import io.github.deadline.internal.inbound.ExpiryHandlers;
import java.util.List;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.support.DefaultHandlerExceptionResolver;

/** Adds the reply to an expiry to Spring MVC. */
public final class DeadlineMvcConfigurer implements WebMvcConfigurer {

    private final ExpiryHandlers handlers;

    public DeadlineMvcConfigurer(ExpiryHandlers handlers) {
        this.handlers = handlers;
    }

    @Override
    public void extendHandlerExceptionResolvers(List<HandlerExceptionResolver> resolvers) {
        List<HandlerExceptionResolver> annotationResolvers = resolvers.stream()
                .filter(ExceptionHandlerExceptionResolver.class::isInstance)
                .toList();
        resolvers.add(0, new ExpiryResolver(handlers, annotationResolvers));
        resolvers.stream()
                .filter(DefaultHandlerExceptionResolver.class::isInstance)
                .findFirst()
                .ifPresent(springs -> resolvers.add(resolvers.indexOf(springs), new LostLinkResolver()));
    }
}
