package io.github.deadline.internal.integration.springretry;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import org.jspecify.annotations.Nullable;
import org.springframework.retry.RetryCallback;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryListener;

/** Runs the attempts of each retried call under one {@link Retries}, which {@link VetoingSleeper} then asks. */
public final class AttemptListener implements RetryListener {

    private static final String ATTRIBUTE = AttemptListener.class.getName();

    private record Open(Retries retries, DeadlineScope scope) {}

    /** The veto for the call of {@code context}, or null if there is none. */
    static @Nullable Retries vetoFor(RetryContext context) {
        if (context.getAttribute(ATTRIBUTE) instanceof Open open) {
            return open.retries();
        }
        // A method that names its own listeners has not met this one, so only the time is known.
        return begin(context);
    }

    private static @Nullable Retries begin(RetryContext context) {
        // A stateful retry spans deliveries, and one request's deadline must not use up the others.
        return context.hasAttribute(RetryContext.STATE_KEY) ? null : RetryScopes.begin(ThreadScope.current());
    }

    @Override
    public <T, E extends Throwable> boolean open(RetryContext context, RetryCallback<T, E> callback) {
        Retries retries = begin(context);
        if (retries != null) {
            context.setAttribute(ATTRIBUTE, new Open(retries, ThreadScope.open(retries.budget())));
        }
        return true;
    }

    @Override
    public <T, E extends Throwable> void close(
            RetryContext context, RetryCallback<T, E> callback, @Nullable Throwable failure) {
        if (context.removeAttribute(ATTRIBUTE) instanceof Open open) {
            open.scope().close();
            if (failure != null) {
                open.retries().exhausted();
            }
        }
    }
}
