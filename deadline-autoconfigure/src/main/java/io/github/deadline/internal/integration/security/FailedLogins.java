package io.github.deadline.internal.integration.security;

import io.github.deadline.Deadlines;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.security.authentication.event.AbstractAuthenticationFailureEvent;

/** Counts a failed login as a lasting effect, so that it is recorded even when a controller checked the password. */
public final class FailedLogins implements ApplicationListener<AbstractAuthenticationFailureEvent>, PriorityOrdered {

    @Override
    public void onApplicationEvent(AbstractAuthenticationFailureEvent event) {
        Deadlines.declareEffect();
    }

    /** The request's budget is on the thread that publishes the event. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }
}
