package io.github.deadline.internal.integration.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.HaMode;
import org.mariadb.jdbc.export.SslMode;

/** A session of MariaDB's own driver. */
record MariaDbSession(org.mariadb.jdbc.Connection connection) implements MysqlSession {

    static MysqlSession of(Connection connection) throws SQLException {
        return new MariaDbSession(connection.unwrap(org.mariadb.jdbc.Connection.class));
    }

    /** Unlike {@code abort()}, this sends no {@code KILL}, which could reach another server. */
    static void close(Connection connection) throws SQLException {
        connection.unwrap(org.mariadb.jdbc.Connection.class).getClient().close();
    }

    static boolean hasFailover(Connection connection) throws SQLException {
        return connection
                        .unwrap(org.mariadb.jdbc.Connection.class)
                        .getContext()
                        .getConf()
                        .haMode()
                != HaMode.NONE;
    }

    @Override
    public Object key() {
        return connection.getContext();
    }

    @Override
    public long threadId() {
        return connection.getThreadId();
    }

    @Override
    public Address address() {
        Configuration own = connection.getContext().getConf();
        HostAddress named = connection.getClient().getHostAddress();
        String ip = connection.getClient().getSocketIp();
        // A name may stand for several servers, but a certificate is checked against it.
        boolean needsName = named.sslMode != null || own.sslMode() == SslMode.VERIFY_FULL;
        HostAddress host = ip == null || needsName ? named : HostAddress.from(ip, named.port);
        return () -> org.mariadb.jdbc.Driver.connect(own.toBuilder()
                .addresses(host)
                .haMode(HaMode.NONE)
                .pool(false)
                .initSql(null)
                .connectTimeout(TIMEOUT_MILLIS)
                .socketTimeout(TIMEOUT_MILLIS)
                .build());
    }
}
