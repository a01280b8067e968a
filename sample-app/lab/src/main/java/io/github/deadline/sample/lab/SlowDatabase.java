package io.github.deadline.sample.lab;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.tracing.Tracer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Runs a slow query on each connection that a request borrows, and traces the wait for it and its use. */
final class SlowDatabase extends DelegatingDataSource {

    private final HikariDataSource pool;
    private final Supplier<Tracer> tracer;
    private volatile Duration queryTime = Duration.ZERO;

    SlowDatabase(HikariDataSource pool, Supplier<Tracer> tracer) {
        super(pool);
        this.pool = pool;
        this.tracer = tracer;
    }

    void slowBy(Duration queryTime) throws SQLException {
        if (this.queryTime.isZero() && !queryTime.isZero()) {
            H2Sleep.define(pool);
        }
        this.queryTime = queryTime;
    }

    void resize(int size) {
        if (size != pool.getMaximumPoolSize()) {
            pool.setMaximumPoolSize(size);
            pool.setMinimumIdle(size);
            // HikariCP would keep connections beyond the new size until they grow old.
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (tracer.get().currentSpan() == null) {
            return pool.getConnection();
        }
        Connection connection;
        Runnable endWait = begin(Span.Kind.POOL_WAIT);
        try {
            connection = pool.getConnection();
        } finally {
            endWait.run();
        }
        Connection traced = onClose(connection, begin(Span.Kind.SQL));
        try {
            runSlowQuery(connection);
            return traced;
        } catch (SQLException | RuntimeException failure) {
            traced.close();
            throw failure;
        }
    }

    private void runSlowQuery(Connection connection) throws SQLException {
        long millis = queryTime.toMillis();
        if (millis > 0) {
            try (PreparedStatement query = connection.prepareStatement("select pg_sleep(?)")) {
                query.setDouble(1, millis / 1000.0);
                query.execute();
            }
        }
    }

    private Runnable begin(Span.Kind kind) {
        return tracer.get().nextSpan().name(kind.name()).start()::end;
    }

    private static Connection onClose(Connection connection, Runnable action) {
        ProxyFactory proxy = new ProxyFactory();
        proxy.addInterface(Connection.class);
        proxy.addAdvice((MethodBeforeAdvice) (method, arguments, target) -> {
            if (method.getName().equals("close")) {
                action.run();
            }
        });
        proxy.setTarget(connection);
        return (Connection) proxy.getProxy();
    }
}
