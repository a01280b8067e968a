package io.github.deadline.internal.servlet;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.inbound.InboundPolicy;
import io.github.deadline.internal.inbound.InboundRequest;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;

/** Opens a request's budget, keeps it on the thread in every dispatch, and answers an expiry that nothing else did. */
public final class DeadlineFilter extends HttpFilter {

    /** After Boot's observation filter, and before Spring Session and Spring Security. */
    public static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final long serialVersionUID = 1L;

    private final transient InboundPolicy policy;
    private final boolean secured;

    /** In a {@code secured} application the deadline binds nothing until {@link AfterSecurityFilter}. */
    public DeadlineFilter(InboundPolicy policy, boolean secured) {
        this.policy = policy;
        this.secured = secured;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        ServletCall call = ServletCall.of(request);
        DispatcherType dispatch = request.getDispatcherType();
        if (call == null && dispatch == DispatcherType.REQUEST) {
            enter(request, response, chain);
        } else if (call != null && call.isBrokenOff()) {
            // The container would include its error page in the response that has begun.
            return;
        } else if (call != null && (dispatch == DispatcherType.ASYNC || dispatch == DispatcherType.ERROR)) {
            run(call, request, response, chain);
        } else {
            chain.doFilter(request, response);
        }
    }

    private void enter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        ServletCall call = ServletCall.open(request, response, policy);
        int status = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
        try {
            run(call, request, response, (admitted, advising) -> {
                call.inbound().admit();
                chain.doFilter(admitted, advising);
            });
            status = response.getStatus();
        } finally {
            if (request.isAsyncStarted()) {
                // Settles the name now: an error dispatch would put its own handler's pattern in its place.
                call.inbound().budget().request().route();
                request.getAsyncContext().addListener(new Finisher(call.inbound(), response));
            } else {
                call.inbound().finish(status);
            }
        }
    }

    private void run(ServletCall call, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = call.inbound();
        RetryAdvisingResponse advising = new RetryAdvisingResponse(response, inbound);
        Budget budget = inbound.budget();
        try (DeadlineScope scope = ThreadScope.open(secured ? budget.detached() : budget)) {
            chain.doFilter(request, advising);
            advising.advise(response.getStatus());
        } catch (IOException | ServletException | RuntimeException failure) {
            DeadlineExceededException expiry = inbound.expiryBehind(failure);
            if (expiry == null) {
                advising.advise(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
                throw failure;
            }
            if (response.isCommitted()) {
                // The container closes the connection, so the caller cannot take the part for the whole.
                call.breakOff();
                throw failure;
            }
            ServletReplies.send(inbound.giveUp(failure, expiry), advising);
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
