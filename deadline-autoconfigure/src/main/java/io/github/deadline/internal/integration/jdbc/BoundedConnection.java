package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.support.instrument.BeanProxies;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The connection that the application holds. It sends each call that matters to its {@link StatementExecutor}. */
final class BoundedConnection extends Forwarding<Connection> {

    private final Loan.Release release;

    private final AtomicBoolean released = new AtomicBoolean();

    BoundedConnection(Loan loan, StatementExecutor executor) {
        super(loan.connection(), executor);
        this.release = loan.release();
    }

    static @Nullable BoundedConnection behind(@Nullable Object connection) {
        return connection instanceof Proxy && Proxy.getInvocationHandler(connection) instanceof BoundedConnection found
                ? found
                : null;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        SqlCall call = () -> forward(method, args);
        return switch (method.getName()) {
            case "createStatement" -> statement(proxy, method, args, call.run(), Sql.UNCLEAR);
            case "prepareStatement", "prepareCall" -> {
                Sql sql = executor.classify(args[0], true);
                Object made = executor.link().driver().preparesLocally() ? call.run() : executor.watch(call);
                yield statement(proxy, method, args, made, sql);
            }
            case "commit" -> executor.commit(call);
            case "rollback" ->
                args.length == 0 ? executor.rollback(call) : executor.link().tidy(call);
            case "setAutoCommit" -> executor.setAutoCommit((boolean) args[0], call);
            case "setSavepoint", "getTransactionIsolation", "getSchema" -> executor.watch(call);
            case "setReadOnly", "setTransactionIsolation", "releaseSavepoint" -> set(call);
            case "setCatalog", "setSchema" -> {
                executor.changed();
                yield set(call);
            }
            case "getMetaData" ->
                new BoundedMetaData(target.getMetaData(), proxy, executor).proxy(DatabaseMetaData.class);
            case "clearWarnings" -> executor.link().tidy(call);
            case "isClosed" -> isClosed();
            case "close" -> executor.link().tidy(this::close);
            default -> call.run();
        };
    }

    private @Nullable Object set(SqlCall call) throws SQLException {
        return executor.link().isSevered() ? executor.link().tidy(call) : executor.watch(call);
    }

    /** For a pool that declares a class of its own, as Druid does. That class's further methods go past the rules. */
    Object ofPoolsClass(Connection proxy) {
        MethodInterceptor toProxy = call -> {
            Method standard = ClassUtils.getMethodIfAvailable(
                    Connection.class,
                    call.getMethod().getName(),
                    call.getMethod().getParameterTypes());
            if (standard != null) {
                return call(proxy, standard, call.getArguments());
            }
            if (call.getMethod().getDeclaringClass() != Object.class
                    && !call.getMethod().getName().equals("toString")) {
                executor.bypassed();
            }
            return call.proceed();
        };
        return BeanProxies.of(target, toProxy);
    }

    /** Takes the connection out of its pool for good. */
    void evict() throws SQLException {
        executor.link().retire();
        close();
    }

    private Object statement(Object proxy, Method method, Object[] args, @Nullable Object made, Sql prepared) {
        boolean updatable = Arrays.asList(args).contains(ResultSet.CONCUR_UPDATABLE);
        return new BoundedStatement((Statement) Objects.requireNonNull(made), proxy, executor, prepared, updatable)
                .preparedFrom(args)
                .proxy(method.getReturnType());
    }

    /** Callers skip {@code close()} on a connection that says it is closed, so the loan ends here too. */
    private boolean isClosed() throws SQLException {
        if (!released.get() && target.isClosed()) {
            executor.link().retire();
            executor.link().tidy(this::close);
        }
        return released.get();
    }

    private @Nullable Object close() throws SQLException {
        if (released.compareAndSet(false, true)) {
            try {
                executor.close();
            } finally {
                release.run(executor.link().isSound(), executor.sqlNanos());
            }
        }
        return null;
    }
}
