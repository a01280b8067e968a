package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.servlet.HandlerInterceptor;

/** Sheds an unsafe request in the last moment before its handler, which is also the first that its route is known. */
record AdmissionInterceptor(Admission admission) implements HandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        InboundRequest inbound = DeadlineFilter.inbound(request);
        if (inbound != null && inbound.hasDeadline() && request.getDispatcherType() == DispatcherType.REQUEST) {
            admission.checkAtDoor(inbound.budget());
        }
        return true;
    }
}
