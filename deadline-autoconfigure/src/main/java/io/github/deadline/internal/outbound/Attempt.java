package io.github.deadline.internal.outbound;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.Writes;
import io.github.deadline.internal.wire.WireFormat;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to a dependency, from the wait for a connection to the last byte of the reply.
 *
 * <p>An adapter calls {@link #writeHeaders}, gives {@link #step()} a way to abort, and calls {@link #replied} when the
 * reply's headers are in. It always ends with {@link #finished()} or {@link #failed}; both are safe to repeat.
 */
public final class Attempt {

    private final Call call;
    private final Step step;

    /** Null while a write is pending. */
    private final AtomicReference<Writes.@Nullable Outcome> outcome;

    private @Nullable DeadlineExceededException expiry;

    private Attempt(Call call, Step step) {
        this.call = call;
        this.step = step;
        this.outcome = new AtomicReference<>(call.isSafe() ? Writes.Outcome.DISCARDED : null);
    }

    static Attempt begin(Call call) {
        Step step = call.isSafe() ? call.budget().begin(call.rules()) : beginWrite(call);
        call.countAttempt();
        return new Attempt(call, step);
    }

    private static Step beginWrite(Call call) {
        Writes writes = call.budget().request().writes();
        writes.started();
        try {
            return call.budget().begin(call.rules());
        } catch (RuntimeException notSent) {
            writes.ended(Writes.Outcome.DISCARDED);
            throw notSent;
        }
    }

    public Step step() {
        return step;
    }

    /** Puts the budget as of now in place of any earlier one. With none, the application's headers stay as they are. */
    public void writeHeaders(HeaderWriter headers) {
        Forwarded budget = step.forwarded();
        WireFormat format = call.dependency().format();
        if (call.isProxied()) {
            call.dependency().callerHeaders().forEach(name -> headers.replace(name, null));
        }
        if (call.isProxied() || (budget != null && format.canSay(budget))) {
            format.headers().forEach(name -> headers.replace(name, null));
        }
        if (budget != null && call.dependency().propagates()) {
            format.write(budget, headers::replace);
        }
    }

    /** The transport is sending the request once more by itself, within this attempt's limit. */
    public void repeatedByTransport() {
        call.countAttempt();
    }

    /** The reply's headers are in. The step goes on to cover the body, unless that is a stream. */
    public void replied(int status, HeaderReader headers) {
        if (outcome.get() == null) {
            settle(Replies.outcome(status, headers));
        }
        if (step.isBounded() && (call.dependency().isStreaming() || Replies.isStream(status, headers))) {
            step.end();
        }
    }

    /** The reply was read or closed, or the application lost interest in it. */
    public void finished() {
        step.end();
        settle(Writes.Outcome.UNKNOWN);
    }

    /** The attempt failed. Returns the expiry if it was cut, which then is the real reason, and null otherwise. */
    public @Nullable DeadlineExceededException failed(@Nullable Throwable failure) {
        if (step.end()) {
            return cut();
        }
        settle(Replies.outcome(failure));
        return null;
    }

    /** Ends an attempt that ran out of time, and returns its expiry. That is reported once, however often asked for. */
    public DeadlineExceededException cut() {
        finished();
        synchronized (this) {
            if (expiry == null) {
                expiry = step.expired(null);
            }
            return expiry;
        }
    }

    /** The message for the client's own exception, after {@link #cut()}. */
    public String explainCut() {
        String message = String.valueOf(cut().getMessage());
        return outcome.get() == Writes.Outcome.UNKNOWN
                ? message + "; the outcome is unknown, as the request may have taken effect"
                : message;
    }

    /** Whether the callee has changed something, or may have. */
    public boolean mayHaveWritten() {
        return outcome.get() != Writes.Outcome.DISCARDED;
    }

    private void settle(Writes.Outcome result) {
        if (outcome.compareAndSet(null, result)) {
            call.budget().request().writes().ended(result);
        }
    }
}
