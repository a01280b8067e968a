package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.admission.Door;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.servlet.AsyncHandlerInterceptor;

/** Takes a request through the {@link Door}, just before its handler. */
record AdmissionInterceptor(Door door) implements AsyncHandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws InterruptedException {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound != null && inbound.hasDeadline() && request.getDispatcherType() == DispatcherType.REQUEST) {
            Ticket ticket = door.enter(inbound.budget());
            if (ticket != null) {
                ticket.await();
                door.pass(ticket);
            }
        }
        return true;
    }

    @Override
    public void afterConcurrentHandlingStarted(
            HttpServletRequest request, HttpServletResponse response, Object handler) {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound != null) {
            door.leavesThread(inbound.budget());
        }
    }
}
