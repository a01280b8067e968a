package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.Constructor;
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

    private final StatementExecutor session;

    /** Drivers fetch again when a block is used up. Connector/J streams row by row, at a negative fetch size. */
    private final int block;

    private int untilFetch;

    BoundedResultSet(
            ResultSet target,
            @Nullable Statement streaming,
            @Nullable Statement statementProxy,
            StatementExecutor session)
            throws SQLException {
        this.target = target;
        this.streaming = streaming;
        this.statementProxy = statementProxy;
        this.session = session;
        this.block = streaming == null ? 0 : Math.max(1, streaming.getFetchSize());
        // The first block comes with the execution, except from Connector/J.
        this.untilFetch = session.link().driver() == Driver.CONNECTOR_J ? 0 : block;
    }

    static ResultSet of(
            ResultSet target,
            @Nullable Statement streaming,
            @Nullable Statement statementProxy,
            StatementExecutor session) {
        Factory rows = (Factory) BeanUtils.instantiateClass(SUBCLASS, target, streaming, statementProxy, session);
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
        Object more = session.fetch(streaming, target::next);
        untilFetch = block - 1;
        return Boolean.TRUE.equals(more);
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        if (statementProxy != null) {
            return statementProxy;
        }
        Statement drivers = target.getStatement();
        if (drivers != null) {
            session.bypassed();
        }
        return drivers;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        T unwrapped = target.unwrap(type);
        session.bypassed();
        return unwrapped;
    }

    @Override
    public void close() throws SQLException {
        SqlCall close = () -> {
            target.close();
            return null;
        };
        session.closeRows(streaming != null, close);
    }
}
