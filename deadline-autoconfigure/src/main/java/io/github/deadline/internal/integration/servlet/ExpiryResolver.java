package io.github.deadline.internal.integration.servlet;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.inbound.ExpiryHandlers;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.support.servlet.ServletReplies;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Answers an expiry ahead of the application's catch-all, unless the application handles that very exception. */
final class ExpiryResolver implements HandlerExceptionResolver {

    private static final Log LOG = LogFactory.getLog(ExpiryResolver.class);

    private final ExpiryHandlers handlers;
    private final ServletReplies replies;
    private final List<HandlerExceptionResolver> annotationResolvers;

    ExpiryResolver(
            ExpiryHandlers handlers, ServletReplies replies, List<HandlerExceptionResolver> annotationResolvers) {
        this.handlers = handlers;
        this.replies = replies;
        this.annotationResolvers = annotationResolvers;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        DeadlineExceededException expiry = inbound == null ? null : inbound.expiryBehind(failure);
        if (inbound == null || expiry == null) {
            return null;
        }
        if (response.isCommitted()) {
            // Any handler would append to the response. The filter has it closed instead.
            throw expiry;
        }
        ModelAndView answer = askApplication(request, response, handler, expiry);
        if (answer != null) {
            inbound.abandon();
            return answer;
        }
        try {
            replies.giveUp(inbound, failure, expiry, request, response);
        } catch (IOException callerLeft) {
            LOG.debug("The caller left before the reply to its expired request", callerLeft);
        }
        return new ModelAndView();
    }

    private @Nullable ModelAndView askApplication(
            HttpServletRequest request,
            HttpServletResponse response,
            @Nullable Object handler,
            DeadlineExceededException expiry) {
        HandlerMethod own = handlers.find(handler);
        if (own == null) {
            return null;
        }
        // Spring looks in the handler's own class first, so naming this one keeps an earlier advice's catch-all out.
        return annotationResolvers.stream()
                .map(resolver -> resolver.resolveException(request, response, own, expiry))
                .filter(answer -> answer != null)
                .findFirst()
                .orElse(null);
    }
}
