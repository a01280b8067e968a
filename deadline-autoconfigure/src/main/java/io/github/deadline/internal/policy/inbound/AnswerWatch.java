package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * Tells a late answer from a long download, which look the same once they have ended. It first looks at half the budget,
 * so a quick request pays only for an alarm that never rings. Each look also notes what the handler is doing.
 */
final class AnswerWatch implements Runnable {

    /** A cut takes a moment, so a request that ends this soon after its deadline has not outrun it. */
    private static final long ON_TIME = 50 * Nanos.MILLISECOND;

    private final RequestState request;
    private final Clock clock;
    private final StackSampler sampler;
    private final long budgetNanos;
    private Clock.@Nullable Alarm alarm;
    private boolean ended;
    private boolean overdue;
    private boolean beganInTime;

    AnswerWatch(RequestState request, long budgetNanos, StackSampler sampler) {
        this.request = request;
        this.clock = request.runtime().clock();
        this.sampler = sampler;
        this.budgetNanos = budgetNanos;
    }

    /** Safe to repeat. */
    synchronized void start() {
        if (alarm == null && !ended) {
            overdue = elapsed() >= budgetNanos + ON_TIME;
            lookAfter(budgetNanos / 2);
        }
    }

    /** Returns how long after the deadline the request has ended, or 0 if its answer began in time. */
    synchronized long end() {
        ended = true;
        if (alarm != null) {
            alarm.cancel();
        }
        long late = elapsed() - budgetNanos;
        return late > ON_TIME && !beganInTime ? late : 0;
    }

    @Override
    public synchronized void run() {
        Origin origin = request.origin();
        if (ended || origin == null) {
            return;
        }
        if (origin.hasResponseBegun()) {
            beganInTime = !overdue;
            return;
        }
        sampler.sample(request);
        long elapsed = elapsed();
        overdue = elapsed >= budgetNanos + ON_TIME;
        lookAfter(overdue ? 2 * elapsed : budgetNanos + ON_TIME);
    }

    private void lookAfter(long nanos) {
        alarm = clock.watch(request.arrivalNanos() + nanos, this);
    }

    private long elapsed() {
        return clock.nanoTime() - request.arrivalNanos();
    }
}
