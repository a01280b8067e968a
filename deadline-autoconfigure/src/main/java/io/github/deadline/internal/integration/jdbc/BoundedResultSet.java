package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.Constructor;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Dispatcher;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.NoOp;

/**
 * A result set that leads back to the application's statement. Where it streams, each fetch is a step of its own.
 *
 * <p>A generated subclass passes all other methods straight on. A reflective proxy would add a fifth to a large read.
 */
abstract class BoundedResultSet implements ResultSet {

    private static final Constructor<?> SUBCLASS = generateSubclass();

    private final ResultSet target;

    /** Null unless the rows stream. */
    private final @Nullable Statement streaming;

    /** Null for metadata, whose statement is the driver's own. */
    private final @Nullable Statement statementProxy;

    private final StatementExecutor executor;

    /** Drivers fetch again when a block is used up. Connector/J streams row by row, at a negative fetch size. */
    private final int block;

    private int untilFetch;

    /** Null unless a value can stand for more that is still on the server. */
    private final @Nullable References references;

    /** {@code query} is the driver's statement, if it is a query that ran under a deadline. */
    BoundedResultSet(
            ResultSet target,
            @Nullable Statement query,
            boolean streams,
            @Nullable Statement statementProxy,
            StatementExecutor executor)
            throws SQLException {
        Driver driver = executor.link().driver();
        this.target = target;
        this.streaming = streams ? query : null;
        this.statementProxy = statementProxy;
        this.executor = executor;
        this.block = streaming == null || driver.computesRows() ? 1 : Math.max(1, streaming.getFetchSize());
        // The first block comes with the execution, except from Connector/J.
        this.untilFetch = driver == Driver.CONNECTOR_J ? 0 : block;
        this.references = query != null && driver == Driver.POSTGRESQL ? new References(target, query, executor) : null;
    }

    static ResultSet of(
            ResultSet target,
            @Nullable Statement query,
            boolean streams,
            @Nullable Statement statementProxy,
            StatementExecutor executor) {
        Factory rows = (Factory) BeanUtils.instantiateClass(SUBCLASS, target, query, streams, statementProxy, executor);
        rows.setCallbacks(new Callback[] {(Dispatcher) () -> target, NoOp.INSTANCE});
        return (ResultSet) rows;
    }

    private static Constructor<?> generateSubclass() {
        Enhancer enhancer = new Enhancer();
        enhancer.setSuperclass(BoundedResultSet.class);
        enhancer.setCallbackTypes(new Class<?>[] {Dispatcher.class, NoOp.class});
        enhancer.setCallbackFilter(method -> method.getDeclaringClass().isInterface() ? 0 : 1);
        return enhancer.createClass().getDeclaredConstructors()[0];
    }

    @Override
    public boolean next() throws SQLException {
        if (streaming == null) {
            return target.next();
        }
        if (untilFetch > 0) {
            untilFetch--;
            return target.next();
        }
        Object more = executor.fetch(streaming, target::next);
        untilFetch = block - 1;
        return Boolean.TRUE.equals(more);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return references != null && references.isCursor(column)
                ? references.fetchCursor(() -> target.getObject(column))
                : target.getObject(column);
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return references != null && references.isCursor(target.findColumn(label))
                ? references.fetchCursor(() -> target.getObject(label))
                : target.getObject(label);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return bounded(target.getObject(column, type), type);
    }

    @Override
    public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        return bounded(target.getObject(label, type), type);
    }

    @Override
    public @Nullable Blob getBlob(int column) throws SQLException {
        return bounded(target.getBlob(column), Blob.class);
    }

    @Override
    public @Nullable Blob getBlob(String label) throws SQLException {
        return bounded(target.getBlob(label), Blob.class);
    }

    @Override
    public @Nullable Clob getClob(int column) throws SQLException {
        return bounded(target.getClob(column), Clob.class);
    }

    @Override
    public @Nullable Clob getClob(String label) throws SQLException {
        return bounded(target.getClob(label), Clob.class);
    }

    private <T> @Nullable T bounded(@Nullable T value, Class<T> type) {
        return references != null && value != null ? references.bounded(value, type) : value;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        if (statementProxy != null) {
            return statementProxy;
        }
        Statement drivers = target.getStatement();
        if (drivers != null) {
            executor.bypassed();
        }
        return drivers;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        T unwrapped = target.unwrap(type);
        executor.bypassed();
        return unwrapped;
    }

    @Override
    public void close() throws SQLException {
        SqlCall close = () -> {
            target.close();
            return null;
        };
        executor.closeRows(streaming != null, close);
    }
}
