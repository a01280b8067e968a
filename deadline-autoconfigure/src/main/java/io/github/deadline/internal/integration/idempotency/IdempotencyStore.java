package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.integration.idempotency.Backlog.Entry;
import io.github.deadline.internal.integration.idempotency.KeyTable.Claim;
import io.github.deadline.internal.integration.idempotency.KeyTable.Earlier;
import io.github.deadline.internal.policy.work.Job;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.IdempotencyProperties;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Runs the table's statements as jobs of their own, so that they are no effect of the request and outlive its deadline.
 * An outcome that the database cannot take at once is stored in the background, so that its caller need not wait.
 */
public final class IdempotencyStore implements SmartLifecycle {

    private static final Log logger = LogFactory.getLog(IdempotencyStore.class);

    private static final String GAVE_UP =
            "Gave up storing the outcome of a keyed request. Its key will answer 409, outcome unknown";

    private static final Job JOB = new Job("idempotency");

    /** How long an answer is held back for a connection, and then for the statement that stores it. */
    private static final long CONNECTION_WAIT = 50 * Nanos.MILLISECOND;

    private static final long STATEMENT_WAIT = 1_000 * Nanos.MILLISECOND;

    private final Supplier<DataSource> dataSource;
    private final BudgetRuntime runtime;
    private final IdempotencyProperties settings;
    private final Backlog backlog = new Backlog();
    private final AtomicBoolean catchUpDue = new AtomicBoolean();
    private volatile @Nullable ScheduledExecutorService upkeep;

    /** A change to a claimed key. Running it twice does no harm. */
    interface Change {

        void apply(KeyTable table) throws SQLException;
    }

    private interface Work<T> {

        T run(Connection connection) throws SQLException;
    }

    public IdempotencyStore(Supplier<DataSource> dataSource, BudgetRuntime runtime, IdempotencyProperties settings) {
        this.dataSource = dataSource;
        // A claim that runs out of time is its request's expiry, and is reported there.
        this.runtime = runtime.unreported();
        this.settings = settings;
    }

    /** Takes the key, or returns what holds it. It waits for no longer than {@code limitNanos}. */
    Optional<Earlier> claim(Claim claim, long limitNanos) throws SQLException {
        return run(limitNanos, connection -> {
            KeyTable table = new KeyTable(connection, settings);
            // A quick retry may get a connection before the outcome of its first attempt does.
            Entry waiting = backlog.find(claim.id());
            if (waiting != null) {
                waiting.change().apply(table);
                backlog.remove(waiting);
            }
            try {
                return table.claim(claim);
            } catch (SQLException | RuntimeException failure) {
                // An insert may have gone through, and the handler is not going to run.
                if (mayHaveInserted(claim, failure)
                        && !postpone(new Entry(claim.id() + claim.fence(), later -> later.free(claim), 0, 0))) {
                    logger.error(GAVE_UP);
                }
                throw failure;
            }
        });
    }

    /** Never fails: the caller is owed its answer whatever becomes of the copy, which has {@code bytes}. */
    void settle(Claim claim, int bytes, Change change) {
        try (Connection connection = connect(CONNECTION_WAIT);
                DeadlineScope scope = job(STATEMENT_WAIT)) {
            connection.setAutoCommit(true);
            change.apply(new KeyTable(connection, settings));
        } catch (SQLException | RuntimeException failure) {
            if (Expiries.findLocal(failure) == null) {
                logger.warn("Could not store the outcome of a keyed request, and will try again: " + failure);
            }
            if (!postpone(new Entry(claim.id(), change, bytes, 1))) {
                settleHoweverLong(change);
            }
        }
    }

    /** With the backlog full, a late answer is better than a lost one. */
    private void settleHoweverLong(Change change) {
        try {
            run(Nanos.UNLIMITED, connection -> {
                change.apply(new KeyTable(connection, settings));
                return true;
            });
        } catch (SQLException | RuntimeException failure) {
            logger.error(GAVE_UP, failure);
        }
    }

    /** Deletes every row that is past its retention. */
    private void purge() {
        try {
            boolean more = true;
            while (more && isRunning()) {
                more = run(Nanos.UNLIMITED, connection -> new KeyTable(connection, settings).purge());
            }
        } catch (SQLException | RuntimeException failure) {
            logger.warn("Could not delete expired idempotency keys: " + failure);
        }
    }

    @Override
    public void start() {
        try {
            run(Nanos.UNLIMITED, connection -> {
                KeySchema.require(connection, settings.createTable());
                return true;
            });
        } catch (SQLException failure) {
            throw new IllegalStateException(
                    "The table deadline_idempotency cannot be used. " + failure.getMessage(), failure);
        }
        CustomizableThreadFactory threads = new CustomizableThreadFactory("deadline-idempotency-");
        threads.setDaemon(true);
        ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor(threads);
        Future<?> unusedRetries = executor.scheduleWithFixedDelay(this::catchUp, 1, 1, TimeUnit.SECONDS);
        Future<?> unusedPurges = executor.scheduleWithFixedDelay(this::purge, 1, 1, TimeUnit.MINUTES);
        upkeep = executor;
    }

    @Override
    public void stop() {
        ScheduledExecutorService executor = upkeep;
        upkeep = null;
        if (executor != null) {
            executor.shutdown();
        }
        catchUp();
    }

    @Override
    public boolean isRunning() {
        return upkeep != null;
    }

    /** Starts after migrations and before the web server, and stops after the last request. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** Class 08 is the standard's for connection failures, and 57P is PostgreSQL's for a server that is going down. */
    private static boolean mayHaveInserted(Claim claim, Exception failure) {
        String state = failure instanceof SQLException sql ? sql.getSQLState() : null;
        return claim.guardId() != null
                || Expiries.findLocal(failure) != null
                || (state != null && (state.startsWith("08") || state.startsWith("57P")));
    }

    /** Stores the whole backlog on one connection, since each new one means another wait at a full pool. */
    private void catchUp() {
        catchUpDue.set(false);
        if (backlog.oldest() == null) {
            return;
        }
        try {
            run(Nanos.UNLIMITED, connection -> {
                KeyTable table = new KeyTable(connection, settings);
                for (Entry next = backlog.oldest(); next != null; next = backlog.oldest()) {
                    next.change().apply(table);
                    backlog.remove(next);
                }
                return true;
            });
        } catch (SQLException | RuntimeException failure) {
            logger.debug("The outcome of a keyed request still cannot be stored", failure);
            Entry failed = backlog.oldest();
            if (failed != null && !backlog.tryLater(failed)) {
                logger.error(GAVE_UP);
            }
        }
    }

    /** Returns false if the backlog has no room. */
    private boolean postpone(Entry entry) {
        if (!backlog.add(entry)) {
            return false;
        }
        ScheduledExecutorService executor = upkeep;
        if (executor != null && !catchUpDue.getAndSet(true)) {
            try {
                executor.execute(this::catchUp);
            } catch (RejectedExecutionException stopping) {
                logger.debug("The outcome of a keyed request is left to the last catch-up", stopping);
            }
        }
        return true;
    }

    private <T> T run(long limitNanos, Work<T> work) throws SQLException {
        try (DeadlineScope scope = job(limitNanos);
                Connection connection = dataSource.get().getConnection()) {
            // The pool restores its own setting when the connection goes back.
            connection.setAutoCommit(true);
            return work.run(connection);
        }
    }

    private Connection connect(long limitNanos) throws SQLException {
        try (DeadlineScope scope = job(limitNanos)) {
            return dataSource.get().getConnection();
        }
    }

    private DeadlineScope job(long limitNanos) {
        return ThreadScope.open(JOB.begin(runtime, limitNanos));
    }
}
