package io.github.deadline.internal.integration.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One call to the driver. */
@FunctionalInterface
interface SqlCall {

    @Nullable
    Object run() throws SQLException;
}
