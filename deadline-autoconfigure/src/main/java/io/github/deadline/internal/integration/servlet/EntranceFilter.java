package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.entrance.Entrance;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/** Holds a place at the {@link Entrance} from a request's first dispatch until its response is complete. */
public final class EntranceFilter implements Filter {

    private final Entrance entrance;

    public EntranceFilter(Entrance entrance) {
        this.entrance = entrance;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        InboundRequest inbound = entrance.isLimited() ? DeadlineFilter.inbound(request) : null;
        if (inbound == null || inbound.isExempt()) {
            chain.doFilter(request, response);
            return;
        }
        Entrance.Ticket ticket = entrance.enter(inbound.budget());
        inbound.onFinish(ticket::close);
        if (!isAdmitted(ticket)) {
            throw ticket.refusal();
        }
        chain.doFilter(request, response);
    }

    private static boolean isAdmitted(Entrance.Ticket ticket) throws ServletException {
        try {
            return ticket.decision().get();
        } catch (InterruptedException shuttingDown) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException impossible) {
            throw new ServletException(impossible);
        }
    }
}
