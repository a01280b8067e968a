package io.github.deadline.internal.integration.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.PoolStandIn;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.core.InfrastructureProxy;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Makes a pool's proxy pass for the pool with the parts of Spring that look past its methods. */
final class PoolIdentity {

    private final DataSource pool;
    private volatile boolean fieldsAreCurrent;

    PoolIdentity(DataSource pool) {
        this.pool = pool;
    }

    /** Boot's gauges read a private field of HikariCP's, which is set as the pool starts. */
    void showFieldsOn(Object proxy) {
        if (!fieldsAreCurrent) {
            fieldsAreCurrent = !DataSources.HIKARI || Hikari.showFields(pool, proxy);
        }
    }

    /** What Spring binds a transaction to. One that was begun on the pool itself has a connection that is unwatched. */
    Object transactionKey() {
        if (pool instanceof InfrastructureProxy) {
            return PoolStandIn.keyOf(pool);
        }
        Budget budget = ThreadScope.current();
        if (budget != null && DataSources.SPRING_JDBC && SpringJdbc.holdsUnwatchedConnection(pool)) {
            SqlSession.bypassed(budget);
        }
        return pool;
    }

    /** What {@code unwrap} gives in place of the pool, which would hand out connections that nothing watches. */
    Object unwrapped(Object proxy) {
        // Boot makes a new instance of the class that it finds, and the proxy's class works only as a proxy.
        boolean deriving = DataSources.SPRING_JDBC
                && StackWalker.getInstance()
                        .walk(frames -> frames.anyMatch(frame ->
                                frame.getClassName().equals("org.springframework.boot.jdbc.DataSourceBuilder")));
        return deriving ? SpringJdbc.leadingTo(pool) : proxy;
    }

    private static final class Hikari {

        /** Returns whether that is final. */
        static boolean showFields(DataSource pool, Object proxy) {
            if (!(pool instanceof HikariDataSource hikari && proxy instanceof HikariDataSource)) {
                return true;
            }
            boolean started = hikari.getHikariPoolMXBean() != null;
            BeanProxies.copyFields(pool, proxy);
            return started;
        }
    }

    private static final class SpringJdbc {

        static boolean holdsUnwatchedConnection(DataSource pool) {
            return TransactionSynchronizationManager.getResource(pool) instanceof ConnectionHolder holder
                    && holder.getConnectionHandle() instanceof SimpleConnectionHandle handle
                    && !Forwarding.wraps(handle.getConnection(), BoundedConnection.class);
        }

        /** The proxy cannot return its own target, but Boot unwraps until it gets no further. */
        static Object leadingTo(DataSource pool) {
            return new DelegatingDataSource(pool) {
                @Override
                public <T> T unwrap(Class<T> type) throws SQLException {
                    return pool.unwrap(type);
                }
            };
        }
    }
}
