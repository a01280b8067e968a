package io.github.deadline.internal.support.servlet;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.ErrorPages;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.ProblemWriter;
import io.github.deadline.internal.policy.inbound.Reply;
import io.github.deadline.internal.time.Nanos;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.cors.CorsUtils;

/** Puts a {@link Reply} in place of whatever an uncommitted response holds, in the form that its caller wants. */
public final class ServletReplies {

    private static final Log LOG = LogFactory.getLog(ServletReplies.class);

    /** Holds the reply that the container's error dispatch is to show. */
    private static final String PAGE_ATTRIBUTE = ServletReplies.class.getName() + ".PAGE";

    private static final int MOST_PAUSES = 5;

    private final ProblemWriter problems;
    private final ErrorPages pages;
    private final ServletCors cors;

    public ServletReplies(ProblemWriter problems, BudgetRuntime runtime, ListableBeanFactory beans) {
        this.problems = problems;
        this.pages = new ErrorPages(runtime);
        this.cors = new ServletCors(beans);
    }

    /** Gives the request up, and answers for {@code expiry}, which is the one behind {@code failure}. */
    public void giveUp(
            InboundRequest inbound,
            Throwable failure,
            DeadlineExceededException expiry,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        // A task fails its future just before it ends, and while it runs the reply could only say "possible".
        RequestState state = inbound.budget().request();
        for (int pause = 0; pause < MOST_PAUSES && state.handler().hasTasks(); pause++) {
            LockSupport.parkNanos(Nanos.MILLISECOND);
        }
        send(inbound.giveUp(failure, expiry), request, response);
    }

    public void send(Reply reply, HttpServletRequest request, HttpServletResponse response) throws IOException {
        clear(response);
        if (cors.allow(request, response) && CorsUtils.isPreFlightRequest(request)) {
            // A browser hides a failed preflight from the page, so it is the request itself that gets refused.
            return;
        }
        reply.headers().forEach(response::setHeader);
        if (!ErrorPages.areWantedBy(request.getHeader(HttpHeaders.ACCEPT))) {
            String traceId = request.getAttribute(InboundRequest.ATTRIBUTE) instanceof InboundRequest inbound
                    ? inbound.traceId()
                    : null;
            byte[] problem = problems.write(reply, request.getRequestURI(), traceId);
            write(reply, MediaType.APPLICATION_PROBLEM_JSON_VALUE, problem, response);
        } else if (request.getDispatcherType() == DispatcherType.ERROR) {
            write(reply, ErrorPages.CONTENT_TYPE, ErrorPages.plain(reply), response);
        } else {
            request.setAttribute(PAGE_ATTRIBUTE, reply);
            response.sendError(reply.status(), reply.detail());
        }
    }

    /** Whether this is the error dispatch that shows a reply, which {@link #showPage} must then run. */
    public static boolean isPageDispatch(HttpServletRequest request) {
        return request.getDispatcherType() == DispatcherType.ERROR && request.getAttribute(PAGE_ATTRIBUTE) != null;
    }

    /** Lets the application render its error page. If it does not, the plain one is sent. */
    public void showPage(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException {
        Reply reply = (Reply) request.getAttribute(PAGE_ATTRIBUTE);
        if (!render(reply, request, response, chain) && !response.isCommitted()) {
            clear(response);
            reply.headers().forEach(response::setHeader);
            write(reply, ErrorPages.CONTENT_TYPE, ErrorPages.plain(reply), response);
        }
    }

    private boolean render(Reply reply, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException {
        Budget budget = pages.begin(reply);
        if (budget == null) {
            return false;
        }
        // The starter's other filters would put the page under the budget that has run out.
        Object inbound = request.getAttribute(InboundRequest.ATTRIBUTE);
        request.removeAttribute(InboundRequest.ATTRIBUTE);
        try (DeadlineScope scope = ThreadScope.open(budget)) {
            chain.doFilter(request, new FixedStatusResponse(response));
            return response.getContentType() != null;
        } catch (ServletException | RuntimeException failure) {
            LOG.warn("The error page for a " + reply.status() + " failed, so a plain one was sent: " + failure);
            return false;
        } finally {
            request.setAttribute(InboundRequest.ATTRIBUTE, inbound);
            pages.end(reply);
        }
    }

    /** Only a reset removes headers and frees the output stream from a writer, so those to keep are put back. */
    private static void clear(HttpServletResponse response) {
        Map<String, List<String>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : response.getHeaderNames()) {
            if (Reply.keeps(name)) {
                kept.put(name, List.copyOf(response.getHeaders(name)));
            }
        }
        response.reset();
        kept.forEach((name, values) -> {
            response.setHeader(name, values.get(0));
            values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });
    }

    private static void write(Reply reply, String type, byte[] body, HttpServletResponse response) throws IOException {
        response.setStatus(reply.status());
        response.setContentType(type);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    /** Spring Security may ask for a login on the way to the error page, which must not hide the error. */
    private static final class FixedStatusResponse extends HttpServletResponseWrapper {

        FixedStatusResponse(HttpServletResponse response) {
            super(response);
        }

        @Override
        public void setStatus(int status) {}

        @Override
        public void sendError(int status) {}

        @Override
        public void sendError(int status, String message) {}

        @Override
        public void sendRedirect(String location) {}
    }
}
