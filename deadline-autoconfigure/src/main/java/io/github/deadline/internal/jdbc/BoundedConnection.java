package io.github.deadline.internal.jdbc;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The connection that the application holds. */
final class BoundedConnection extends Forwarding<Connection> {

    private final Loan.Release release;
    private final AtomicBoolean released = new AtomicBoolean();

    private BoundedConnection(Loan loan) {
        super(loan.connection());
        this.release = loan.release();
    }

    static Connection of(Loan loan) {
        return new BoundedConnection(loan).proxy(Connection.class);
    }

    /** Takes {@code connection} out of its pool for good, if it is one of ours. */
    static boolean evict(@Nullable Object connection) throws SQLException {
        if (connection != null
                && Proxy.isProxyClass(connection.getClass())
                && Proxy.getInvocationHandler(connection) instanceof BoundedConnection bounded) {
            bounded.release(false);
            return true;
        }
        return false;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        if (method.getName().equals("close")) {
            release(true);
            return null;
        }
        return forward(method, args);
    }

    private void release(boolean sound) throws SQLException {
        if (released.compareAndSet(false, true)) {
            release.run(sound, 0);
        }
    }
}
