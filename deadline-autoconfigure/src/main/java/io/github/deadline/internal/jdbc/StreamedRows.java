package io.github.deadline.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result set that goes back to the server as it is read. Each such fetch is a step of its own. */
final class StreamedRows extends Forwarding<ResultSet> {

    private final Statement statement;
    private final Object statementProxy;
    private final Session session;

    /** Drivers fetch again when a block is used up. Connector/J streams row by row, at a negative fetch size. */
    private final int block;

    private int untilFetch;

    StreamedRows(ResultSet target, Statement statement, Object statementProxy, Session session, int fetchSize)
            throws SQLException {
        super(target);
        this.statement = statement;
        this.statementProxy = statementProxy;
        this.session = session;
        this.block = Math.max(1, fetchSize);
        // The first block comes with the execution, except from Connector/J.
        this.untilFetch = session.link().driver() == Driver.CONNECTOR_J ? 0 : block;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        return switch (method.getName()) {
            case "next" -> next();
            case "getStatement" -> statementProxy;
            case "close" -> session.link().tidy(() -> forward(method, args));
            default -> forward(method, args);
        };
    }

    private @Nullable Object next() throws SQLException {
        if (untilFetch > 0) {
            untilFetch--;
            return target.next();
        }
        Object more = session.fetch(statement, target::next);
        untilFetch = block - 1;
        return more;
    }
}
