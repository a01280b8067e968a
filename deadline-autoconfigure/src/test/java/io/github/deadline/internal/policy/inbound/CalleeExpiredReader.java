package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.FailureReader;
import java.time.Duration;
import java.util.Set;

public final class CalleeExpiredReader implements FailureReader {

    @Override
    public Set<String> types() {
        return Set.of(Handlers.CalleeExpired.class.getName());
    }

    @Override
    public DeadlineExceededException expiry(Throwable failure) {
        return Expiries.expired(Phase.ARRIVAL, Duration.ZERO, "", null);
    }
}
