package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.WarmUp;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * Tells a late answer from a long download, which look the same once they have ended. It first looks at half the
 * budget, so a quick request pays only for an alarm that never rings. The same alarm serves to note what the handler is
 * doing, and the request's {@link WarmUp}.
 */
final class AnswerWatch implements Runnable {

    /** A cut takes a moment, so a request that ends this soon after its deadline has not outrun it. */
    private static final long ON_TIME = 50 * Nanos.MILLISECOND;

    /** A request that is this late may never end, so it is reported while it runs. */
    private static final long STUCK = 5_000 * Nanos.MILLISECOND;

    private final RequestState request;
    private final Clock clock;
    private final StackSampler sampler;
    private final long budgetNanos;
    private Clock.@Nullable Alarm alarm;
    private long nextLook;
    private boolean ended;
    private boolean overdue;
    private boolean reported;
    private boolean beganInTime;

    AnswerWatch(RequestState request, long budgetNanos, StackSampler sampler) {
        this.request = request;
        this.clock = request.runtime().clock();
        this.sampler = sampler;
        this.budgetNanos = budgetNanos;
        this.nextLook = budgetNanos / 2;
    }

    /** Safe to repeat. */
    synchronized void start() {
        if (alarm == null && !ended) {
            overdue = elapsed() >= due() + ON_TIME;
            arm();
        }
    }

    /** Returns how long after the deadline the request has ended, or 0 if its answer began in time. */
    synchronized long end() {
        ended = true;
        if (alarm != null) {
            alarm.cancel();
        }
        long late = elapsed() - due();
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
        long elapsed = elapsed();
        WarmUp warmUp = request.warmUp();
        if (warmUp != null && !request.isStopped()) {
            warmUp.look(elapsed, clock.loadedClasses());
        }
        if (elapsed >= nextLook) {
            sampler.sample(request);
            overdue = elapsed >= due() + ON_TIME;
            if (!reported && elapsed >= due() + STUCK) {
                reported = true;
                request.runtime().events().stillRunning(request, elapsed - due());
            }
            nextLook = overdue ? Math.min(2 * elapsed, reported ? Nanos.UNLIMITED : due() + STUCK) : due() + ON_TIME;
        }
        arm();
    }

    private void arm() {
        WarmUp warmUp = request.warmUp();
        long after = warmUp == null || request.isStopped() ? nextLook : Math.min(nextLook, warmUp.nextLook());
        alarm = clock.watch(request.arrivalNanos() + after, this);
    }

    private long due() {
        return budgetNanos + request.warmUpNanos();
    }

    private long elapsed() {
        return clock.nanoTime() - request.arrivalNanos();
    }
}
