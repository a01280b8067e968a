package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.CatalogueSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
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

    private final long threadId;
    private final MysqlSession.Address address;

    /** Null if the session could not be described. Then no kill is safe. */
    private final @Nullable String description;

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

    /** Returns once the session's server has been told, and throws if that server was not found. */
    void cancel(Statement running) throws SQLException {
        for (int tries = 0; description != null && tries < CatalogueSql.MOST_SEARCHES; tries++) {
            try (Connection other = address.connect();
                    Statement statement = other.createStatement()) {
                if (description.equals(describe(statement, CatalogueSql.session(threadId)))) {
                    statement.execute("kill query " + threadId);
                    address.cancelled(running);
                    return;
                }
            }
        }
        throw new SQLException("Found no server that is sure to hold session " + threadId);
    }

    private static @Nullable String describe(Statement statement, String query) throws SQLException {
        try (ResultSet row = statement.executeQuery(query)) {
            return row.next() ? row.getString(1) : null;
        }
    }
}
