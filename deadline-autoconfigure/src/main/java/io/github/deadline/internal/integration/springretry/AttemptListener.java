package io.github.deadline.internal.integration.springretry;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.policy.retry.Retries;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.retry.RetryCallback;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryListener;
import org.springframework.retry.interceptor.MethodInvocationRetryCallback;

/** Runs the attempts of each retried call under one {@link Retries}, which {@link VetoingSleeper} then asks. */
public final class AttemptListener implements RetryListener {

    private static final String ATTRIBUTE = AttemptListener.class.getName();

    private static final String LEFT_OUT = ATTRIBUTE + ".leftOut";

    private final RetryScopes scopes;

    private record Open(Retries retries, DeadlineScope scope) {}

    AttemptListener(RetryScopes scopes) {
        this.scopes = scopes;
    }

    /** Marks the calls through {@code proxy}, since all annotated methods share one listener and one sleeper. */
    static void leaveOut(Advised proxy) {
        proxy.addAdvice(0, (MethodInterceptor) call -> {
            ((ProxyMethodInvocation) call).setUserAttribute(LEFT_OUT, true);
            return call.proceed();
        });
    }

    /** The veto for the call of {@code context}, or null if there is none. */
    static @Nullable Retries vetoFor(RetryContext context) {
        if (context.getAttribute(ATTRIBUTE) instanceof Open open) {
            return open.retries();
        }
        // A method that names its own listeners has not met this one, so only the time is known.
        return isLeftAlone(context) ? null : Retries.enclosing();
    }

    /** A stateful retry spans deliveries, and one request's deadline must not use up the others. */
    private static boolean isLeftAlone(RetryContext context) {
        return context.hasAttribute(RetryContext.STATE_KEY) || context.hasAttribute(LEFT_OUT);
    }

    @Override
    public <T, E extends Throwable> boolean open(RetryContext context, RetryCallback<T, E> callback) {
        if (callback instanceof MethodInvocationRetryCallback<T, E> method
                && method.getInvocation() instanceof ProxyMethodInvocation call
                && call.getUserAttribute(LEFT_OUT) != null) {
            context.setAttribute(LEFT_OUT, true);
        }
        Retries retries = isLeftAlone(context) ? null : scopes.begin();
        if (retries != null) {
            context.setAttribute(ATTRIBUTE, new Open(retries, retries.enter()));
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
