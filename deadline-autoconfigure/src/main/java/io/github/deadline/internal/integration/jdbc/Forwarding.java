package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Stands in for one JDBC object, with an identity of its own. */
abstract class Forwarding<T> implements InvocationHandler {

    private static final Object[] NO_ARGUMENTS = {};

    final T target;
    final StatementExecutor executor;

    Forwarding(T target, StatementExecutor executor) {
        this.target = target;
        this.executor = executor;
    }

    /** Drivers from before JDBC 4, and many a hand-written data source, leave {@code isWrapperFor} out. */
    static boolean wraps(Wrapper wrapper, Class<?> type) {
        try {
            return wrapper.isWrapperFor(type);
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            return false;
        }
    }

    /** Serves every call but those about identity. */
    abstract @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException;

    final <P> P proxy(Class<P> type) {
        return type.cast(Proxy.newProxyInstance(Forwarding.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws SQLException {
        Object[] args = given != null ? given : NO_ARGUMENTS;
        return switch (method.getName()) {
            case "equals" -> proxy == args[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "isWrapperFor" -> args[0] == getClass() || Boolean.TRUE.equals(forward(method, args));
            case "unwrap" -> {
                Object unwrapped = forward(method, args);
                executor.bypassed();
                yield unwrapped;
            }
            default -> {
                try {
                    yield handle(proxy, method, args);
                } catch (SQLException failure) {
                    throw executor.explain(failure);
                }
            }
        };
    }

    final @Nullable Object forward(Method method, Object[] args) throws SQLException {
        return call(target, method, args);
    }

    static @Nullable Object call(Object target, Method method, Object[] args) throws SQLException {
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            ReflectionUtils.handleInvocationTargetException(e);
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
