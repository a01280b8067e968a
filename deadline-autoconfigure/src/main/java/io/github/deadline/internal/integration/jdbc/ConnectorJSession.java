package io.github.deadline.internal.integration.jdbc;

import com.mysql.cj.Query;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.jdbc.ConnectionImpl;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** A session of MySQL's Connector/J. */
record ConnectorJSession(JdbcConnection connection) implements MysqlSession {

    /** With several hosts, the driver's connection is a proxy for the one that is in use. */
    static MysqlSession of(Connection connection) throws SQLException {
        return new ConnectorJSession(connection.unwrap(JdbcConnection.class).getActiveMySQLConnection());
    }

    @Override
    public Object key() {
        return connection.getSession();
    }

    @Override
    public long threadId() {
        return connection.getSession().getThreadId();
    }

    @Override
    public Address address() {
        return new Host(connection.getSession().getHostInfo());
    }

    private record Host(HostInfo own) implements Address {

        @Override
        public Connection connect() throws SQLException {
            Map<String, String> settings = new HashMap<>(own.getHostProperties());
            settings.put("connectTimeout", Integer.toString(TIMEOUT_MILLIS));
            settings.put("socketTimeout", Integer.toString(TIMEOUT_MILLIS));
            // A connection that reconnected between the check and the kill could be on another server.
            settings.put("autoReconnect", "false");
            settings.put("autoReconnectForPools", "false");
            return ConnectionImpl.getInstance(
                    new HostInfo(own, own.getHost(), own.getPort(), own.getUser(), own.getPassword(), settings));
        }

        /** Otherwise a batch would go on with its next statement. */
        @Override
        public void cancelled(Statement statement) throws SQLException {
            statement.unwrap(JdbcStatement.class).getQuery().setCancelStatus(Query.CancelStatus.CANCELED_BY_USER);
        }
    }
}
