package io.github.deadline.internal.jdbc;

import java.lang.reflect.Constructor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.beans.BeanUtils;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Dispatcher;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.NoOp;

/**
 * A result set that goes back to the server as it is read. Each such fetch is a step of its own.
 *
 * <p>A generated subclass passes all other methods straight on. A reflective proxy would add a fifth to a large read.
 */
abstract class StreamedRows implements ResultSet {

    private static final Constructor<?> SUBCLASS = generateSubclass();

    private final ResultSet target;
    private final Statement statement;
    private final Statement statementProxy;
    private final Session session;

    /** Drivers fetch again when a block is used up. Connector/J streams row by row, at a negative fetch size. */
    private final int block;

    private int untilFetch;

    StreamedRows(ResultSet target, Statement statement, Statement statementProxy, Session session) throws SQLException {
        this.target = target;
        this.statement = statement;
        this.statementProxy = statementProxy;
        this.session = session;
        this.block = Math.max(1, statement.getFetchSize());
        // The first block comes with the execution, except from Connector/J.
        this.untilFetch = session.link().driver() == Driver.CONNECTOR_J ? 0 : block;
    }

    static ResultSet of(ResultSet target, Statement statement, Statement statementProxy, Session session) {
        Factory rows = (Factory) BeanUtils.instantiateClass(SUBCLASS, target, statement, statementProxy, session);
        rows.setCallbacks(new Callback[] {(Dispatcher) () -> target, NoOp.INSTANCE});
        return (ResultSet) rows;
    }

    private static Constructor<?> generateSubclass() {
        Enhancer enhancer = new Enhancer();
        enhancer.setSuperclass(StreamedRows.class);
        enhancer.setCallbackTypes(new Class<?>[] {Dispatcher.class, NoOp.class});
        enhancer.setCallbackFilter(method -> method.getDeclaringClass().isInterface() ? 0 : 1);
        return enhancer.createClass().getDeclaredConstructors()[0];
    }

    @Override
    public boolean next() throws SQLException {
        if (untilFetch > 0) {
            untilFetch--;
            return target.next();
        }
        Object more = session.fetch(statement, target::next);
        untilFetch = block - 1;
        return Boolean.TRUE.equals(more);
    }

    @Override
    public Statement getStatement() {
        return statementProxy;
    }

    @Override
    public void close() throws SQLException {
        session.link().tidy(() -> {
            target.close();
            return null;
        });
    }
}
