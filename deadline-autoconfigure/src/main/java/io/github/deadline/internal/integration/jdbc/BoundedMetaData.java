package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Metadata that leads back to the application's connection, so that SQL sent that way meets the write rules too. */
final class BoundedMetaData extends Forwarding<DatabaseMetaData> {

    private final Object connection;

    BoundedMetaData(DatabaseMetaData target, Object connection, StatementExecutor executor) {
        super(target, executor);
        this.connection = connection;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        if (method.getName().equals("getConnection")) {
            return connection;
        }
        executor.link().awaitLateCancel();
        Object result = forward(method, args);
        return result instanceof ResultSet rows ? BoundedResultSet.of(rows, null, false, null, executor) : result;
    }
}
