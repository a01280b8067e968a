package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Delay;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.support.instrument.Workers;
import io.github.deadline.internal.time.Clock;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One line for each expiry, late answer or fallback, up to a few a second. It says what was slow, and where. */
public final class ExpiryLog implements Events {

    private static final Log logger = LogFactory.getLog("io.github.deadline.expiries");
    private static final int LINES_A_SECOND = 5;

    private final Executor offTheTimer = Workers.create("log", 1, new ArrayBlockingQueue<>(LINES_A_SECOND));
    private final RateLimit lines;

    /** Refusals come in floods, and would crowd out the lines that name their cause. */
    private final RateLimit refusals;

    private final ApplicationFrames frames;

    public ExpiryLog(Clock clock, ApplicationFrames frames) {
        this.lines = new RateLimit(clock, LINES_A_SECOND);
        this.refusals = new RateLimit(clock, LINES_A_SECOND);
        this.frames = frames;
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        log(
                expiry.isRefusal() ? refusals : lines,
                request,
                () -> expiry.getMessage() + slowest(request, request.timeSpent().causeOf(expiry)));
    }

    @Override
    public void outran(RequestState request, FinishReason reason, long lateNanos) {
        if ((reason == FinishReason.OWN_CODE || reason == FinishReason.NOTHING_TO_CUT) && request.isStopped()) {
            // The line of its expiry has said as much.
            return;
        }
        log(
                request,
                () -> "Ran " + TimeUnit.NANOSECONDS.toMillis(lateNanos) + " ms past its deadline because "
                        + reason.explanation() + " (" + request.describeTime() + ")"
                        + slowest(request, request.longestDelay())
                        + ". To tighten it: " + reason.remedy());
    }

    @Override
    public void stillRunning(RequestState request, long lateNanos) {
        try {
            offTheTimer.execute(() -> log(request, () -> stuck(request, lateNanos)));
        } catch (RejectedExecutionException many) {
            lines.skip();
        }
    }

    /** An expiry in this process has had its line already. */
    @Override
    public void requestTroubled(Budget budget, int status) {
        RequestState request = budget.request();
        if (request.lastExpiry() != null || !request.setbacks().wentWithout()) {
            return;
        }
        String breaker = request.setbacks().openBreaker();
        log(
                request,
                () -> "Answered " + status
                        + (breaker != null
                                ? " without a call, since the breaker '" + breaker + "' is open"
                                : " after a called service ran out of time (" + request.describeTime() + ")"
                                        + slowest(request, request.longestDelay())));
    }

    private String stuck(RequestState request, long lateNanos) {
        FinishReason reason = request.reasonToFinish();
        Origin origin = request.origin();
        String frame = frames.find(request.timeSpent().ownCode().site(), origin == null ? null : origin.handler());
        return "Still running " + TimeUnit.NANOSECONDS.toMillis(lateNanos) + " ms past its deadline"
                + (reason == null ? "" : " because " + reason.explanation()) + (frame == null ? "" : ", at " + frame);
    }

    private String slowest(RequestState request, Delay delay) {
        Origin origin = request.origin();
        Slowest slowest = Slowest.of(delay, origin == null ? null : origin.handler(), frames);
        boolean saysMore = slowest.step() != null || slowest.frame() != null || slowest.failure() != null;
        return saysMore ? ". Slowest: " + slowest.inWords() : "";
    }

    private void log(RequestState request, Supplier<String> message) {
        log(lines, request, message);
    }

    private static void log(RateLimit limit, RequestState request, Supplier<String> message) {
        long unlogged = logger.isWarnEnabled() ? limit.take() : -1;
        if (unlogged >= 0) {
            Origin origin = request.origin();
            String trace = origin == null ? null : origin.traceId();
            logger.warn(request.route() + ": " + message.get()
                    + (trace == null ? "" : ". Trace " + trace)
                    + (unlogged > 0 ? "; " + unlogged + " more since the last line" : ""));
        }
    }
}
