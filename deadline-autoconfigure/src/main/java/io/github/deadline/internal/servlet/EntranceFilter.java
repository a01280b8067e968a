package io.github.deadline.internal.servlet;

import io.github.deadline.internal.entrance.Entrance;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/** Holds a place at the {@link Entrance} from a request's first dispatch until its response is complete. */
public final class EntranceFilter implements Filter {

    /** Before Spring Security, so that a refusal costs no session or user look-up. */
    public static final int ORDER = DeadlineFilter.ORDER + 1;

    private final Entrance entrance;

    public EntranceFilter(Entrance entrance) {
        this.entrance = entrance;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        ServletCall call = entrance.isLimited() ? ServletCall.of(request) : null;
        if (call == null || call.inbound().isExempt()) {
            chain.doFilter(request, response);
            return;
        }
        Entrance.Ticket ticket = entrance.enter(call.inbound().budget());
        call.inbound().onFinish(ticket::close);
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
