package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.CatalogueSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB session, described well enough to cancel its statement and nobody else's.
 *
 * <p>The drivers cancel by sending {@code KILL QUERY} with a thread id on a new connection. Behind a balancer, or after
 * a failover, that connection can reach a server where the id is another session's. So each session is asked once how
 * its server sees it, and a kill is sent only on a connection that sees the same under that id.
 */
final class KillTarget {

    private static final Log LOG = LogFactory.getLog(KillTarget.class);

    /** One entry for each open session, which goes when the driver drops that. */
    private static final Map<Object, KillTarget> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    /** A description holds the session's id, its client's address and its server, in that order. */
    private static final int CLIENT = 1;

    private static final int SERVER = 2;

    private final long threadId;
    private final MysqlSession.Address address;

    /** Null if the session could not be described. Then no kill is safe. */
    private final @Nullable String description;

    /** What came of a try to reach a session's server. */
    enum Reach {
        REACHED,
        /** The server is at a connection limit, so a later try may get in. */
        FULL,
        MISSED
    }

    private interface Kill {
        void send(Statement other) throws SQLException;
    }

    private KillTarget(long threadId, MysqlSession.Address address, @Nullable String description) {
        this.threadId = threadId;
        this.address = address;
        this.description = description;
    }

    /** Null if {@code session} has yet to be asked. */
    static @Nullable KillTarget known(MysqlSession session) {
        KillTarget known = KNOWN.get(session.key());
        return known != null && known.threadId == session.threadId() ? known : null;
    }

    /** Asks the server, on the session's own connection, which must be idle. */
    static KillTarget ask(MysqlSession session) {
        long id = session.threadId();
        String description = null;
        try (Statement statement = session.connection().createStatement()) {
            description = describe(statement, CatalogueSql.ownSession(id));
        } catch (SQLException failure) {
            // If the connection is broken, the application's statement finds that out in a way that the pool sees.
            LOG.debug("Could not identify a session, so it will be closed in place of a cancel", failure);
        }
        KillTarget target = new KillTarget(id, session.address(), description);
        KNOWN.put(session.key(), target);
        return target;
    }

    /**
     * Returns once the session's server has been told, and throws if that server was not found. The driver is told too,
     * and may then fail {@code running} whatever the server answers.
     */
    void cancel(Statement running, CancelPolicy policy) throws SQLException {
        onOwnServer(other -> {
            policy.killBegan();
            try {
                other.execute("kill query " + threadId);
            } finally {
                policy.killEnded();
            }
            address.cancelled(running);
        });
    }

    /** As {@link #cancel}, for MariaDB alone. It names the statement, so it hits no other however late it arrives. */
    void revoke(BooleanSupplier stillRuns) throws SQLException {
        onOwnServer(other -> {
            String query = describe(other, CatalogueSql.runningQuery(threadId));
            // Asked after the look-up, which may have been late enough to see the session's next statement.
            if (query != null && stillRuns.getAsBoolean()) {
                try {
                    other.execute(CatalogueSql.killQuery(query));
                } catch (SQLException e) {
                    if (e.getErrorCode() != CatalogueSql.NO_SUCH_QUERY) {
                        throw e;
                    }
                }
            }
        });
    }

    private void onOwnServer(Kill kill) throws SQLException {
        for (int tries = 0; description != null && tries < CatalogueSql.MOST_SEARCHES; tries++) {
            try (Connection other = address.connect();
                    Statement statement = other.createStatement()) {
                if (isSeenBy(statement)) {
                    kill.send(statement);
                    return;
                }
            }
        }
        throw new SQLException("Found no server that is sure to hold session " + threadId);
    }

    /**
     * For a severed session, which has often ended already. It makes one try, and a connection that reaches the server
     * stops that server's other {@code strays} too.
     */
    Reach stopIfPresent(Strays strays) {
        if (description == null) {
            return Reach.MISSED;
        }
        try (Connection other = address.connect();
                Statement statement = other.createStatement()) {
            if (!kill(statement) && !part(SERVER).equals(describe(statement, CatalogueSql.SERVER))) {
                return Reach.MISSED;
            }
            strays.remove(this);
            for (KillTarget stray : strays.takeBeside(this)) {
                stray.kill(statement);
            }
            return Reach.REACHED;
        } catch (SQLException | RuntimeException | LinkageError e) {
            LOG.debug("Could not stop the statement of a connection that was closed", e);
            return e instanceof SQLException refusal && SqlStates.isMysqlFull(refusal) ? Reach.FULL : Reach.MISSED;
        }
    }

    /** Kills the session's statement if {@code other}, which is of another session, sees it. */
    boolean kill(Statement other) throws SQLException {
        boolean seen = isSeenBy(other);
        if (seen) {
            other.execute("kill query " + threadId);
        }
        return seen;
    }

    private boolean isSeenBy(Statement other) throws SQLException {
        return description != null && description.equals(describe(other, CatalogueSql.session(threadId)));
    }

    boolean sharesServerWith(KillTarget other) {
        return description != null && part(SERVER).equals(other.part(SERVER));
    }

    /** A restarted server gives its ids out again, and then only the client's port tells two sessions apart. */
    boolean isUnmistakable() {
        return part(CLIENT).contains(":");
    }

    private String part(int index) {
        String[] parts = description == null ? new String[0] : description.split(" ", SERVER + 1);
        return index < parts.length ? parts[index] : "";
    }

    private static @Nullable String describe(Statement statement, String query) throws SQLException {
        try (ResultSet row = statement.executeQuery(query)) {
            return row.next() ? row.getString(1) : null;
        }
    }
}
