package io.github.deadline.internal.integration.springretry;

import io.github.deadline.internal.policy.retry.Retries;
import java.util.concurrent.TimeUnit;
import org.springframework.retry.RetryContext;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.support.RetrySynchronizationManager;

/** Asks the veto at the back-off: only there does Spring Retry show that it will retry, and after how long. */
public final class VetoingSleeper implements Sleeper {

    private static final long serialVersionUID = 1L;

    private final Sleeper sleeper;

    public VetoingSleeper(Sleeper sleeper) {
        this.sleeper = sleeper;
    }

    /** Whether the thread's retry may go on after this back-off. If not, it ends as if its attempts were used up. */
    static boolean permit(long millis) {
        RetryContext context = RetrySynchronizationManager.getContext();
        Retries retries = context == null ? null : AttemptListener.vetoFor(context);
        if (context == null || retries == null || retries.permit(TimeUnit.MILLISECONDS.toNanos(millis))) {
            return true;
        }
        context.setExhaustedOnly();
        return false;
    }

    @Override
    public void sleep(long millis) throws InterruptedException {
        if (permit(millis)) {
            sleeper.sleep(millis);
        }
    }
}
