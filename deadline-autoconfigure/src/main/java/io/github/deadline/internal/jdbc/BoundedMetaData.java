package io.github.deadline.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Metadata that leads back to the application's connection, so that SQL sent that way meets the write rules too. */
final class BoundedMetaData extends Forwarding<DatabaseMetaData> {

    private final Object connection;

    BoundedMetaData(DatabaseMetaData target, Object connection) {
        super(target);
        this.connection = connection;
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        return method.getName().equals("getConnection") ? connection : forward(method, args);
    }
}
