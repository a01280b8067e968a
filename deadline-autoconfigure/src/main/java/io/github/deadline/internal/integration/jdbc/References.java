package io.github.deadline.internal.integration.jdbc;

import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The values in a PostgreSQL result that the driver reads from the server later: cursors and large objects. */
final class References {

    private final ResultSet rows;
    private final Statement query;
    private final StatementExecutor executor;

    /** The columns that are known to hold no cursor. */
    private final BitSet plain = new BitSet();

    References(ResultSet rows, Statement query, StatementExecutor executor) {
        this.rows = rows;
        this.query = query;
        this.executor = executor;
    }

    /** Asks only about this column, since the driver may query the server for a type that it has not met. */
    boolean isCursor(int column) throws SQLException {
        if (column < 1 || plain.get(column)) {
            return false;
        }
        boolean cursor = rows.getMetaData().getColumnType(column) == Types.REF_CURSOR;
        plain.set(column, !cursor);
        return cursor;
    }

    /** The driver runs the cursor's query to its end when it is asked for the value. */
    @Nullable
    Object fetchCursor(SqlCall getObject) throws SQLException {
        return executor.follow(query, getObject);
    }

    <T> T bounded(T value, Class<T> type) {
        return type == Blob.class || type == Clob.class
                ? type.cast(new BoundedLargeObject(value, query, executor).ofDriversClass(type))
                : value;
    }
}
