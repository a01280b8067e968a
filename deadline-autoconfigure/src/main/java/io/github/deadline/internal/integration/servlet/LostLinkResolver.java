package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.DisconnectedClientHelper;

/**
 * Keeps a failure from being answered as a success. Spring MVC takes an end of stream for the caller's even when it is
 * the database's, and leaves the status at 200. This comes just before that resolver, and only sets the status.
 */
final class LostLinkResolver implements HandlerExceptionResolver {

    private static final Log LOG = LogFactory.getLog(LostLinkResolver.class);

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound != null
                && inbound.hasDeadline()
                && !response.isCommitted()
                && !(failure instanceof HttpMessageNotReadableException)
                && DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            LOG.warn("A connection broke under " + inbound.route(), failure);
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        }
        return null;
    }
}
