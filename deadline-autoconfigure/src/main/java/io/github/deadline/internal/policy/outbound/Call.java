package io.github.deadline.internal.policy.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.admission.Ending;
import io.github.deadline.internal.policy.admission.Gate;
import io.github.deadline.internal.policy.admission.Ticket;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.internal.policy.retry.Retries;
import io.github.deadline.internal.policy.retry.SentCall;
import io.github.deadline.internal.policy.retry.Target;
import io.github.deadline.internal.policy.shape.CallShape;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.policy.wire.HttpMethods;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** One HTTP call as the application sees it, which takes one {@link Attempt} or more. */
public final class Call {

    private final Budget budget;
    private final Dependency dependency;
    private final boolean proxied;
    private final AtomicInteger attempts = new AtomicInteger();
    private final String method;

    private @Nullable String phaseName;
    private @Nullable Target target;
    private boolean safe;
    private SentCall.Repeat repeat;

    /** The dependency's own retry, if this call has it. */
    private @Nullable Retries retries;

    private Guard.@Nullable BackOff backOff;
    private volatile boolean resendable;
    private volatile boolean resent;

    private Call(Budget budget, Dependency dependency, String method, boolean proxied) {
        this.budget = budget;
        this.dependency = dependency;
        this.safe = dependency.isReadOnly() || HttpMethods.isSafe(method);
        this.proxied = proxied;
        this.method = method;
        this.repeat = safe ? SentCall.Repeat.HARMLESS : SentCall.Repeat.HARMFUL;
    }

    /** A call of the application's own. */
    public static Call of(Budget budget, Dependency dependency, String method) {
        return new Call(budget, dependency, method, false);
    }

    /** A call over another protocol, which reports show under {@code phaseName}. */
    public static Call over(String phaseName, Budget budget, Dependency dependency, boolean writes) {
        Call call = of(budget, dependency, writes ? "POST" : "GET").named(phaseName);
        // Only the application knows whether such a write can be repeated, as after a lost optimistic lock.
        call.repeat = SentCall.Repeat.HARMLESS;
        return call;
    }

    /** Has reports show the call under {@code phaseName}. */
    public Call named(String phaseName) {
        this.phaseName = phaseName;
        return this;
    }

    /** A caller's request that a gateway passes on. It keeps none of the caller's budget. */
    public static Call proxied(Budget budget, Dependency dependency, String method) {
        return new Call(budget, dependency, method, true);
    }

    /** Says what is asked for, which tells a retry from fan-out and a keyed write from others. Call it first. */
    public Call to(URI uri, HeaderReader headers) {
        target = Target.of(dependency.name(), method, uri);
        safe = safe || dependency.isReadOnlyAt(uri);
        if (safe || StringUtils.hasText(headers.first(DeadlineHeaders.IDEMPOTENCY_KEY))) {
            repeat = SentCall.Repeat.HARMLESS;
        } else if (dependency.honoursKeys()) {
            repeat = SentCall.Repeat.NEEDS_KEY;
        }
        return this;
    }

    /**
     * Offers to send the request again, and returns whether that may be asked for: by the dependency's own retry, or
     * because a callee ends a read that the request turns out to need. If so, the adapter asks
     * {@link Attempt#backOffMillis()} after each attempt. Call it before the first.
     */
    public boolean offerRepeats() {
        Guard guard = dependency.guard();
        boolean idempotent = repeat != SentCall.Repeat.HARMFUL || HttpMethods.isIdempotentWrite(method);
        if (guard != null && dependency.isRetried() && idempotent) {
            retries = Retries.of(budget, true);
            backOff = guard.retry(retries);
        }
        RequestState request = budget.request();
        resendable = safe
                && !proxied
                && budget.isOfRunningRequest()
                && (!request.isSafe() || request.handler().hasTasks());
        return backOff != null || resendable;
    }

    /** Whether a read is sent once more, and told to finish. Only one sending can be. */
    boolean tryResend() {
        boolean allowed = resendable && !resent;
        resent |= allowed;
        return allowed;
    }

    boolean isResent() {
        return resent;
    }

    /**
     * Begins an attempt. Call it just before sending.
     *
     * @throws DeadlineExceededException if the attempt must not be sent
     */
    public Attempt attempt() {
        return Attempt.begin(this, null);
    }

    /** Asks for a turn at the dependency, without blocking. Once decided, it goes to {@link #attempt(Ticket)}. */
    public @Nullable Ticket queue() {
        Gate gate = dependency.gate();
        return gate == null ? null : gate.enter(budget, rules());
    }

    /** As {@link #attempt()}, in a {@code turn} that has been decided. The attempt releases it. */
    public Attempt attempt(@Nullable Ticket turn) {
        if (turn == null) {
            return attempt();
        }
        try {
            turn.confirm();
            return Attempt.begin(this, turn);
        } catch (RuntimeException notSent) {
            turn.release(Ending.UNMEASURED);
            throw notSent;
        }
    }

    /** As {@link #attempt()}, for a thread that can wait for its turn. */
    public Attempt attemptInTurn() throws InterruptedIOException {
        Ticket turn = queue();
        if (turn != null && turn.isWaiting()) {
            try {
                turn.await();
            } catch (InterruptedException interrupted) {
                turn.release(Ending.UNMEASURED);
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while waiting to call " + dependency.name());
            }
        }
        return attempt(turn);
    }

    /** A gateway passes the reply on. A stream has then begun, although the server may hold its headers back. */
    public void beginResponseIfStream(int status) {
        if (status < 400 && dependency.isStreaming()) {
            budget.request().responseBegan();
        }
    }

    public Budget budget() {
        return budget;
    }

    public Dependency dependency() {
        return dependency;
    }

    /** Whether the call changes nothing. */
    public boolean isSafe() {
        return safe;
    }

    /** Whether it is a write with an idempotency key. */
    boolean isKeyed() {
        return !safe && repeat != SentCall.Repeat.HARMFUL;
    }

    boolean isProxied() {
        return proxied;
    }

    /** What reports show of the call, if it is one over HTTP. */
    @Nullable
    Supplier<String> subject() {
        Target asked = target;
        return asked == null ? null : () -> CallShape.of(method, asked.path());
    }

    public StepRules rules() {
        StepRules rules = dependency.rules(!safe);
        return phaseName == null ? rules : rules.withPhaseName(phaseName);
    }

    long backOffMillis(long askedMillis, boolean mayHaveWritten) {
        if (backOff == null) {
            return Attempt.NO_RETRY;
        }
        if (mayHaveWritten && repeat == SentCall.Repeat.HARMFUL) {
            // The application may know that its PUT or DELETE can be repeated, but the starter does not.
            budget.request().runtime().events().retryVetoed(dependency.name(), "unkeyed-write");
            budget.request().markRetryFutile();
            return Attempt.NO_RETRY;
        }
        return backOff.afterFailure(askedMillis);
    }

    SentCall send(boolean enforcing) {
        SentCall sent = SentCall.begin(
                retries == null ? budget : retries.budget(), dependency.retryBudget(), target, repeat, !enforcing);
        countAttempt(sent.isRetry());
        return sent;
    }

    void countAttempt(boolean repeatsEarlierCall) {
        boolean retry = attempts.incrementAndGet() > 1 || repeatsEarlierCall;
        budget.request().setbacks().called(retry);
        budget.request().runtime().events().attemptSent(dependency.name(), budget.request(), retry);
    }
}
