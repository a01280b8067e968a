package io.github.deadline.internal.idempotency;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.idempotency.KeyTable.Claim;
import io.github.deadline.internal.idempotency.KeyTable.Earlier;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.properties.IdempotencyProperties;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Runs the table's statements as jobs of their own, so that they are no effect of the request and outlive its deadline.
 * What the database could not take is tried again in the background.
 */
public final class IdempotencyStore implements SmartLifecycle {

    private static final Log logger = LogFactory.getLog(IdempotencyStore.class);

    private static final Origin ORIGIN = () -> "idempotency";
    private static final int MOST_POSTPONED = 256;
    private static final int MOST_TRIES = 600;

    private final Supplier<DataSource> dataSource;
    private final BudgetRuntime runtime;
    private final IdempotencyProperties settings;
    private final Queue<Postponed> postponed = new ArrayBlockingQueue<>(MOST_POSTPONED);
    private volatile @Nullable ScheduledExecutorService upkeep;

    /** A change to a claimed key. Running it twice does no harm. */
    interface Change {

        void apply(KeyTable table) throws SQLException;
    }

    private interface Work<T> {

        T run(Connection connection) throws SQLException;
    }

    private record Postponed(Change change, int tries) {}

    public IdempotencyStore(Supplier<DataSource> dataSource, BudgetRuntime runtime, IdempotencyProperties settings) {
        this.dataSource = dataSource;
        // A claim that runs out of time is its request's expiry, and is reported there.
        this.runtime = new BudgetRuntime(
                runtime.clock(), new Events() {}, runtime.modes(), runtime.reserveNanos(), runtime.graceNanos());
        this.settings = settings;
    }

    /** Takes the key, or returns what holds it. It waits for no longer than {@code limitNanos}. */
    Optional<Earlier> claim(Claim claim, long limitNanos) throws SQLException {
        return run(limitNanos, connection -> {
            try {
                return new KeyTable(connection, settings).claim(claim);
            } catch (SQLException failure) {
                if (isLostConnection(failure)) {
                    // The insert may have gone through, and the handler is not going to run.
                    postpone(table -> table.free(claim), 0);
                }
                throw failure;
            }
        });
    }

    /** Never fails: the caller is owed its answer whatever becomes of the copy. */
    void settle(Change change) {
        try {
            apply(change);
        } catch (SQLException | RuntimeException failure) {
            logger.warn("Could not store the outcome of a keyed request, and will try again: " + failure);
            postpone(change, 1);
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

    /** The standard's class for connection failures, and PostgreSQL's for a server that is going down. */
    private static boolean isLostConnection(SQLException failure) {
        String state = failure.getSQLState();
        return state != null && (state.startsWith("08") || state.startsWith("57P"));
    }

    private void catchUp() {
        for (Postponed next = postponed.poll(); next != null; next = postponed.poll()) {
            try {
                apply(next.change());
            } catch (SQLException | RuntimeException failure) {
                logger.debug("The outcome of a keyed request still cannot be stored", failure);
                postpone(next.change(), next.tries() + 1);
                return;
            }
        }
    }

    private void postpone(Change change, int tries) {
        if (tries >= MOST_TRIES || !postponed.offer(new Postponed(change, tries))) {
            logger.error("Gave up storing the outcome of a keyed request. Its key will answer 409, outcome unknown");
        }
    }

    private void apply(Change change) throws SQLException {
        run(Nanos.UNLIMITED, connection -> {
            change.apply(new KeyTable(connection, settings));
            return true;
        });
    }

    private <T> T run(long limitNanos, Work<T> work) throws SQLException {
        try (DeadlineScope scope = ThreadScope.open(runtime.jobBudget(ORIGIN, limitNanos));
                Connection connection = dataSource.get().getConnection()) {
            // The pool restores its own setting when the connection goes back.
            connection.setAutoCommit(true);
            return work.run(connection);
        }
    }
}
