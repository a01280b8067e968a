package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One line for each expiry or overrun, up to a few a second: in overload, logging all would add to the load. */
public final class ExpiryLog implements Events {

    private static final Log logger = LogFactory.getLog("io.github.deadline.expiries");
    private static final int LINES_A_SECOND = 5;

    private final Clock clock;
    private long secondStart;
    private int lines;
    private long skipped;

    public ExpiryLog(Clock clock) {
        this.clock = clock;
        this.secondStart = clock.nanoTime();
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        log(request, expiry::getMessage);
    }

    @Override
    public void outran(RequestState request, FinishReason reason, long lateNanos) {
        log(
                request,
                () -> "Ran " + TimeUnit.NANOSECONDS.toMillis(lateNanos) + " ms past its deadline because "
                        + reason.explanation() + " (" + request.describeTime() + "). To tighten it: "
                        + reason.remedy());
    }

    private void log(RequestState request, Supplier<@Nullable String> message) {
        long unlogged = logger.isWarnEnabled() ? takeLine() : -1;
        if (unlogged >= 0) {
            logger.warn(request.route() + ": " + message.get()
                    + (unlogged > 0 ? "; " + unlogged + " more since the last line" : ""));
        }
    }

    /** How many lines were skipped before this one, or -1 if it is to be skipped too. */
    private synchronized long takeLine() {
        long now = clock.nanoTime();
        if (now - secondStart >= TimeUnit.SECONDS.toNanos(1)) {
            secondStart = now;
            lines = 0;
        }
        if (lines == LINES_A_SECOND) {
            skipped++;
            return -1;
        }
        lines++;
        long before = skipped;
        skipped = 0;
        return before;
    }
}
