package io.github.deadline.sample.demo.rig;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.h2.tools.Server;

/** An H2 database that several instances can share, with nothing to install. It lives in this process. */
final class SharedDatabase implements AutoCloseable {

    static {
        System.setProperty("h2.bindAddress", Loopback.HOST);
    }

    private final String name = "mem:" + UUID.randomUUID();

    /** H2 drops a database in memory with its last connection. */
    private final Connection owner;

    private final Server server;

    SharedDatabase() {
        try {
            owner = DriverManager.getConnection("jdbc:h2:" + name, "sa", "");
            server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
        } catch (SQLException failure) {
            throw new IllegalStateException("Could not start H2", failure);
        }
    }

    Map<String, String> settings() {
        return Map.of(
                "spring.datasource.url",
                "jdbc:h2:tcp://" + Loopback.HOST + ":" + server.getPort() + "/" + name,
                "spring.datasource.username",
                "sa");
    }

    @Override
    public void close() {
        server.stop();
        try {
            owner.close();
        } catch (SQLException failure) {
            throw new IllegalStateException("Could not close H2", failure);
        }
    }
}
