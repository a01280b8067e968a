package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.BudgetRuntime;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Counts every header that had no effect, and logs few enough that a caller cannot flood the log. Never a value. */
final class IgnoredHeaders {

    private static final Log LOG = LogFactory.getLog(IgnoredHeaders.class);
    private static final long LOG_INTERVAL = TimeUnit.MINUTES.toNanos(1);

    private final BudgetRuntime runtime;
    private final AtomicBoolean trustExplained = new AtomicBoolean();
    private final AtomicLong nextLog;

    IgnoredHeaders(BudgetRuntime runtime) {
        this.runtime = runtime;
        this.nextLog = new AtomicLong(runtime.clock().nanoTime());
    }

    void untrusted(String header) {
        runtime.events().headerIgnored(header, "untrusted");
        if (!trustExplained.get() && trustExplained.compareAndSet(false, true)) {
            LOG.warn("Ignored the header " + header + " of a caller that 'deadline.server.trust' does not cover. "
                    + "'internal' accepts private addresses; 'all' accepts everyone, and is for services behind a "
                    + "gateway that replaces deadline headers. This is logged once.");
        }
    }

    void malformed(String header) {
        runtime.events().headerIgnored(header, "malformed");
        long now = runtime.clock().nanoTime();
        long due = nextLog.get();
        if (now - due >= 0 && nextLog.compareAndSet(due, now + LOG_INTERVAL)) {
            LOG.warn("Ignored a malformed value of the header " + header + ". This is logged at most once a minute.");
        }
    }
}
