package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlKind;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A plain, prepared or callable statement whose executions go through the {@link StatementExecutor}. */
final class BoundedStatement extends Forwarding<Statement> {

    private final Object connection;
    private final Sql prepared;

    /** Writes through an updatable result set go past the wrappers. */
    private final boolean updatable;

    private @Nullable SqlKind batch;
    private boolean queried;
    private boolean streamed;

    /** The prepared text, or the latest that was run or added to a batch. */
    private @Nullable String text;

    /** The latest result set, and the stand-in that is given for it each time that it is asked for. */
    private @Nullable ResultSet rows;

    private @Nullable ResultSet boundedRows;

    BoundedStatement(Statement target, Object connection, StatementExecutor executor, Sql prepared, boolean updatable) {
        super(target, executor);
        this.connection = connection;
        this.prepared = prepared;
        this.updatable = updatable;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        return switch (method.getName()) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> {
                Sql sql = sqlOf(args);
                yield bounded(proxy, execute(executor.kindOf(sql), sql, method, args));
            }
            case "executeBatch", "executeLargeBatch" -> {
                SqlKind kind = batch;
                batch = null;
                yield kind == null ? forward(method, args) : execute(kind, Sql.UNCLEAR, method, args);
            }
            case "addBatch" -> {
                if (batch == null || args.length > 0) {
                    SqlKind added = executor.kindOf(sqlOf(args));
                    batch = added.batchedWith(batch == null ? added : batch);
                }
                yield forward(method, args);
            }
            case "getResultSet", "getGeneratedKeys" -> bounded(proxy, forward(method, args));
            case "getConnection" -> connection;
            case "close" -> executor.closeRows(streamed, () -> forward(method, args));
            default -> forward(method, args);
        };
    }

    BoundedStatement preparedFrom(Object[] args) {
        keepText(args);
        return this;
    }

    private void keepText(Object[] args) {
        if (args.length > 0 && args[0] instanceof String given) {
            text = given;
        }
    }

    private Sql sqlOf(Object[] args) {
        keepText(args);
        return args.length == 0 ? prepared : executor.classify(args[0], false);
    }

    private @Nullable Object execute(SqlKind kind, Sql sql, Method method, Object[] args) throws SQLException {
        queried = kind.isQuery();
        if (updatable && queried) {
            executor.bypassed();
        }
        executor.running(text);
        try {
            return executor.execute(kind, sql, target, () -> forward(method, args));
        } finally {
            executor.running(null);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Callers keep result sets in maps, by identity.
    private @Nullable Object bounded(Object proxy, @Nullable Object result) throws SQLException {
        if (!(result instanceof ResultSet given)) {
            return result;
        }
        if (given != rows) {
            boolean bounded = queried && executor.isBounded();
            // With no fetch size the rows have all arrived.
            streamed = bounded
                    && (target.getFetchSize() != 0 || executor.link().driver().computesRows());
            rows = given;
            boundedRows = BoundedResultSet.of(given, bounded ? target : null, streamed, (Statement) proxy, executor);
        }
        return boundedRows;
    }
}
