package io.github.deadline.internal.integration.servlet;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.QueueStamps;
import io.github.deadline.internal.support.servlet.ServletReplies;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;

/** Opens a request's budget, keeps it on the thread in every dispatch, and answers an expiry that nothing else did. */
public final class DeadlineFilter extends HttpFilter {

    /** After Boot's observation filter, and before Spring Session and Spring Security. */
    public static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final long serialVersionUID = 1L;

    private final transient InboundPolicy policy;
    private final transient ServletReplies replies;
    private final transient Filter entrance;
    private final boolean secured;

    /**
     * @param entrance comes next, so that a refusal costs no session or user look-up
     * @param secured whether the deadline binds nothing until {@link AfterSecurityFilter}
     */
    public DeadlineFilter(InboundPolicy policy, ServletReplies replies, Filter entrance, boolean secured) {
        this.policy = policy;
        this.replies = replies;
        this.entrance = entrance;
        this.secured = secured;
    }

    static @Nullable InboundRequest inbound(ServletRequest request) {
        return (InboundRequest) request.getAttribute(InboundRequest.ATTRIBUTE);
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = inbound(request);
        DispatcherType dispatch = request.getDispatcherType();
        if (inbound == null && dispatch == DispatcherType.REQUEST) {
            enter(request, response, chain);
        } else if (inbound != null && inbound.isBrokenOff()) {
            // The container would include its error page in the response that has begun.
            return;
        } else if (ServletReplies.isPageDispatch(request)) {
            replies.showPage(request, response, chain);
        } else if (inbound != null && (dispatch == DispatcherType.ASYNC || dispatch == DispatcherType.ERROR)) {
            run(inbound, request, response, chain, false);
        } else {
            chain.doFilter(request, response);
        }
    }

    private void enter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = policy.open(new ServletCall(request, response), QueueStamps.current());
        request.setAttribute(InboundRequest.ATTRIBUTE, inbound);
        int status = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
        try {
            run(inbound, request, response, chain, true);
            status = response.getStatus();
        } finally {
            if (request.isAsyncStarted()) {
                // Settles the name now: an error dispatch would put its own handler's pattern in its place.
                inbound.route();
                request.getAsyncContext().addListener(new Finisher(inbound, response));
            } else {
                inbound.finish(status);
            }
        }
    }

    private void run(
            InboundRequest inbound,
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain,
            boolean arriving)
            throws IOException, ServletException {
        AdvisingResponse advising = AdvisingResponse.insertInto(response, inbound);
        try (DeadlineScope scope = inbound.enterThread(inbound.budgetAtEntrance(secured));
                AsyncResults results = AsyncResults.watch(request, inbound)) {
            if (arriving) {
                inbound.admit();
                entrance.doFilter(
                        request,
                        advising.outermost(),
                        secured
                                ? chain
                                : (admitted, reply) -> {
                                    inbound.enterHandler();
                                    chain.doFilter(admitted, reply);
                                });
            } else {
                chain.doFilter(request, advising.outermost());
            }
            advising.advise(response.getStatus());
            if (request.isAsyncStarted()) {
                inbound.leaveThread();
            } else {
                AdvisingResponse.adviseEffects(inbound, response);
            }
        } catch (IOException | ServletException | RuntimeException failure) {
            DeadlineExceededException expiry = inbound.expiryBehindUnhandled(failure);
            if (expiry == null) {
                advising.advise(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
                throw failure;
            }
            if (response.isCommitted()) {
                // The container closes the connection, so the caller cannot take the part for the whole.
                inbound.breakOff();
                throw failure;
            }
            replies.giveUp(inbound, failure, expiry, request, advising.outermost());
        } finally {
            if (!request.isAsyncStarted()) {
                advising.remove();
            }
        }
    }

    private record Finisher(InboundRequest inbound, HttpServletResponse response) implements AsyncListener {

        @Override
        public void onComplete(AsyncEvent event) {
            inbound.finish(response.getStatus());
        }

        @Override
        public void onStartAsync(AsyncEvent event) {
            // Each new asynchronous cycle drops the listeners of the last.
            event.getAsyncContext().addListener(this);
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}
    }
}
