package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.StatementRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One borrowed connection's line to the server, and what another thread can do to it. */
final class PhysicalConnection {

    private static final Log LOG = LogFactory.getLog(PhysicalConnection.class);

    private final Connection connection;
    private final Consumer<KillTarget> onStray;
    private final Lock severing = new ReentrantLock();
    private boolean socketClosed;
    private volatile @Nullable Driver driver;
    private volatile @Nullable KillTarget target;
    private volatile @Nullable CompletableFuture<Void> lateCancel;
    private volatile boolean disposable;
    private volatile boolean severed;
    private volatile boolean retired;

    PhysicalConnection(Connection connection) {
        this(connection, stray -> {});
    }

    /** {@code onStray} is given a session that is severed while its statement may still run. It must not block. */
    PhysicalConnection(Connection connection, Consumer<KillTarget> onStray) {
        this.connection = connection;
        this.onStray = onStray;
    }

    Driver driver() {
        Driver known = driver;
        if (known == null) {
            known = Driver.of(connection);
            driver = known;
        }
        return known;
    }

    /**
     * Notes which session the next statement will run in, which failover can change. Call it before each statement.
     * It returns null, or for a new session a call that must run first, and that waits for the server.
     */
    @Nullable
    SqlCall aim() {
        try {
            MysqlSession session = driver().mysqlSession(connection);
            target = session == null ? null : KillTarget.known(session);
            return session == null || target != null ? null : () -> identify(session);
        } catch (SQLException | RuntimeException | LinkageError e) {
            // The connection is closed, which the statement will report, or the driver is of a version that differs.
            target = null;
            return null;
        }
    }

    private @Nullable Object identify(MysqlSession session) {
        try {
            target = KillTarget.ask(session);
        } catch (RuntimeException | LinkageError e) {
            LOG.debug("Could not identify a session, so it will be closed in place of a cancel", e);
        }
        return null;
    }

    /** Null, or a call that stops those of {@code strays} that are on this session's server. */
    @Nullable
    SqlCall errand(Strays strays) {
        KillTarget own = target;
        List<KillTarget> near = own == null ? List.of() : strays.takeBeside(own);
        return near.isEmpty() ? null : () -> stop(near);
    }

    private @Nullable Object stop(List<KillTarget> strays) {
        try (Statement statement = ((Connection) driver().unwrap(connection)).createStatement()) {
            for (KillTarget stray : strays) {
                stray.kill(statement);
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not stop the statement of a connection that was closed", e);
        }
        return null;
    }

    /** Notes the rules of the statement that is about to run. */
    void carries(StatementRules rules) {
        disposable = !rules.writesForGood();
    }

    /** Throws where no cancel is sure to reach this session and no other. */
    void cancel(Statement statement, CancelPolicy policy) throws SQLException {
        KillTarget aimed = target;
        if (aimed != null) {
            aimed.cancel(statement, policy);
        } else if (driver().speaksMysql()) {
            throw new SQLException("The session is not known well enough to cancel its statement");
        } else {
            driver().cancel(connection, statement);
        }
        policy.answered();
    }

    /** As {@link #cancel}, but whether the statement fails is left to the server alone. */
    void revoke(Statement statement, BooleanSupplier stillRuns, CancelPolicy policy) throws SQLException {
        KillTarget aimed = target;
        if (aimed != null) {
            aimed.revoke(stillRuns);
            policy.answered();
        } else {
            cancel(statement, policy);
        }
    }

    /** Keeps a cancel that is still on its way from reaching any other statement, without closing the socket. */
    void holdUntil(CompletableFuture<Void> arrival) {
        lateCancel = arrival;
        retire();
    }

    /** Call it before anything is sent. The cancel's own timeouts bound the wait. */
    void awaitLateCancel() {
        CompletableFuture<Void> arrival = lateCancel;
        if (arrival != null) {
            arrival.join();
        }
    }

    /** Closes the socket, so that the server rolls back whatever is open. A second caller waits for the first. */
    void sever() {
        sever(false);
    }

    /** As {@link #sever()}, while a call may be waiting. Its thread must then call that too, once it has returned. */
    void severUnderCall() {
        sever(true);
    }

    private void sever(boolean underCall) {
        severing.lock();
        try {
            if (!severed) {
                severed = true;
                KillTarget stray = target;
                if (stray != null && disposable) {
                    onStray.accept(stray);
                }
            }
            if (!socketClosed && !(underCall && driver().failsOverIfSevered(connection))) {
                socketClosed = true;
                driver().sever(connection);
            }
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            LOG.debug("Could not close a connection whose statement ran out of time", e);
        } finally {
            severing.unlock();
        }
    }

    /** Lets the borrower finish with the connection, but nobody after. */
    void retire() {
        retired = true;
    }

    boolean isSevered() {
        return severed;
    }

    boolean isSound() {
        return !severed && !retired;
    }

    /** For clean-up, whose failure on a link that we severed would hide the expiry behind it. */
    @Nullable
    Object tidy(SqlCall call) throws SQLException {
        try {
            return call.run();
        } catch (SQLException e) {
            if (severed) {
                return null;
            }
            throw e;
        }
    }
}
