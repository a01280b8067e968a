package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands in for a JDBC object that is opened only when a call needs it. */
abstract class Deferred<T> implements InvocationHandler {

    private final List<Setting> settings = new ArrayList<>();
    private @Nullable T target;
    private boolean closed;

    private record Setting(Method method, List<Object> args) {}

    abstract T open() throws SQLException;

    /** Serves a call that comes before the object is opened. */
    abstract @Nullable Object unopened(Method method, Object[] args) throws SQLException;

    final <P> P proxy(Class<P> type) {
        return type.cast(Proxy.newProxyInstance(Deferred.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws SQLException {
        Object[] args = given != null ? given : new Object[0];
        return switch (method.getName()) {
            case "equals" -> proxy == args[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "Deferred " + target;
            // How a decorator's connection is known to be covered already.
            case "isWrapperFor" -> args[0] == BoundedConnection.class || Boolean.TRUE.equals(forward(method, args));
            case "isClosed" -> isOpened() ? forward(method, args) : closed;
            case "close" -> {
                closed = true;
                yield isOpened() ? forward(method, args) : null;
            }
            default -> isOpened() ? forward(method, args) : unopened(method, args);
        };
    }

    final boolean isOpened() {
        return target != null;
    }

    /** Makes the call once the object has been opened. */
    final @Nullable Object later(Method method, Object[] args) {
        settings.add(new Setting(method, Arrays.asList(args)));
        return null;
    }

    final @Nullable Object forward(Method method, Object[] args) throws SQLException {
        T opened = target;
        if (opened == null) {
            if (closed) {
                throw new SQLException("It has been closed");
            }
            opened = open();
            target = opened;
            for (Setting setting : settings) {
                Forwarding.call(opened, setting.method, setting.args.toArray());
            }
        }
        return Forwarding.call(opened, method, args);
    }
}
