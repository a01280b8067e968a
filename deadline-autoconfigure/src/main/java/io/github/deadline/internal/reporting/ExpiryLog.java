package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Request;
import io.github.deadline.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One line for each expiry, up to a few a second: in overload, logging them all would add to the load. */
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
    public void expired(Request request, DeadlineExceededException expiry) {
        long unlogged = logger.isWarnEnabled() ? takeLine() : -1;
        if (unlogged >= 0) {
            logger.warn(request.route() + ": " + expiry.getMessage()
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
