package io.github.deadline.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Takes over the few calls on a data source that hand out or take back connections. */
final class DataSourceInterceptor implements MethodInterceptor {

    /** Null when the pool's wait cannot be limited. */
    private final @Nullable Lender lender;

    DataSourceInterceptor(@Nullable Lender lender) {
        this.lender = lender;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object[] args = call.getArguments();
        return switch (call.getMethod().getName()) {
            case "getConnection" ->
                lender != null && args.length == 0
                        ? BoundedConnection.of(lender.acquire())
                        : bound((Connection) Objects.requireNonNull(call.proceed()));
            case "evictConnection" -> lender != null && BoundedConnection.evict(args[0]) ? null : call.proceed();
            case "isWrapperFor" -> args[0] == BoundedDataSource.class || Boolean.TRUE.equals(call.proceed());
            default -> call.proceed();
        };
    }

    private Connection bound(Connection connection) throws SQLException {
        return connection.isWrapperFor(BoundedConnection.class)
                ? connection
                : BoundedConnection.of(new Loan(connection, (sound, sqlNanos) -> connection.close()));
    }
}
