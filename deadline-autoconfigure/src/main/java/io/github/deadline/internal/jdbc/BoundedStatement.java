package io.github.deadline.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A plain, prepared or callable statement whose executions go through the {@link Session}. */
final class BoundedStatement extends Forwarding<Statement> {

    private final Object connection;
    private final Session session;
    private final SqlKind prepared;

    /** Writes through an updatable result set cannot be seen, so its query counts as one that may write. */
    private final boolean updatable;

    private SqlKind batch = SqlKind.UNCLEAR;
    private SqlKind lastExecuted = SqlKind.UNCLEAR;

    BoundedStatement(Statement target, Object connection, Session session, SqlKind prepared, boolean updatable) {
        super(target);
        this.connection = connection;
        this.session = session;
        this.prepared = prepared;
        this.updatable = updatable;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        return switch (method.getName()) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" ->
                rows(proxy, execute(kindOf(args), method, args));
            case "executeBatch", "executeLargeBatch" -> {
                SqlKind kind = batch.batchedWith(prepared);
                batch = SqlKind.UNCLEAR;
                yield execute(kind, method, args);
            }
            case "addBatch" -> {
                batch = batch.batchedWith(kindOf(args));
                yield forward(method, args);
            }
            case "getResultSet" -> rows(proxy, forward(method, args));
            case "getConnection" -> connection;
            case "close" -> session.link().tidy(() -> forward(method, args));
            default -> forward(method, args);
        };
    }

    @Override
    SQLException explain(SQLException failure) {
        return session.explain(failure);
    }

    private SqlKind kindOf(Object[] args) {
        return args.length == 0 ? prepared : session.classify(args[0], false);
    }

    private @Nullable Object execute(SqlKind kind, Method method, Object[] args) throws SQLException {
        lastExecuted = updatable && kind.isQuery() ? SqlKind.FUNCTION : kind;
        return session.execute(lastExecuted, target, () -> forward(method, args));
    }

    /** With no fetch size the rows have all arrived, and a stand-in would only slow down reading them. */
    private @Nullable Object rows(Object proxy, @Nullable Object result) throws SQLException {
        return result instanceof ResultSet rows
                        && lastExecuted.isQuery()
                        && target.getFetchSize() != 0
                        && session.isBounded()
                ? StreamedRows.of(rows, target, (Statement) proxy, session)
                : result;
    }
}
