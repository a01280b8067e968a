package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlClassifier;
import io.github.deadline.internal.policy.sql.SqlKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** Takes over the few calls on a data source that hand out or take back connections. */
final class DataSourceInterceptor implements MethodInterceptor {

    /** Null when the pool's wait cannot be limited. */
    private final @Nullable ConnectionProvider lender;

    private final PoolIdentity identity;
    private final BudgetRuntime runtime;
    private final Canceller canceller;
    private final Catalogue catalogue;

    DataSourceInterceptor(@Nullable ConnectionProvider lender, PoolIdentity identity, BudgetRuntime runtime) {
        this.lender = lender;
        this.identity = identity;
        this.runtime = runtime;
        this.canceller = new Canceller(runtime.clock());
        this.catalogue = new Catalogue(runtime.clock());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object[] args = call.getArguments();
        return switch (call.getMethod().getName()) {
            case "getConnection" -> {
                try {
                    yield connect(call);
                } finally {
                    identity.showFieldsOn(((ProxyMethodInvocation) call).getProxy());
                }
            }
            case "getWrappedObject" -> identity.transactionKey();
            case "evictConnection" -> evict(call);
            case "unwrap" -> unwrap(call);
            // How a source that is already covered is known, behind any decorators.
            case "isWrapperFor" -> args[0] == getClass() || Boolean.TRUE.equals(call.proceed());
            default -> call.proceed();
        };
    }

    private Object connect(MethodInvocation call) throws Throwable {
        ConnectionProvider from = call.getArguments().length == 0 ? lender : null;
        Class<?> declared = call.getMethod().getReturnType();
        if (declared == Connection.class) {
            return from != null
                    ? borrow(from)
                    : bound((Connection) Objects.requireNonNull(call.proceed()), call.getThis());
        }
        Connection bounded = from != null
                ? bound(from.acquire())
                : bound((Connection) Objects.requireNonNull(call.proceed()), call.getThis());
        BoundedConnection ours = BoundedConnection.behind(bounded);
        return ours == null ? bounded : ours.ofPoolsClass(bounded);
    }

    private Connection borrow(ConnectionProvider from) throws SQLException {
        return from.mustKnowPurpose() ? DeferredConnection.of(from, this::bound, this::isRead) : bound(from.acquire());
    }

    /** With no connection to ask on, a routine that the catalogue has not named yet may write. */
    private boolean isRead(String text) {
        Sql sql = SqlClassifier.classify(text, false);
        return sql.kind() == SqlKind.READ
                && !sql.changesSession()
                && sql.calls().stream().allMatch(catalogue::isKnownToRead);
    }

    /** A decorator or a router of the application's own may hand on what a pool of ours has lent. */
    private Connection bound(Connection connection, @Nullable Object source) {
        return Forwarding.wraps(connection, BoundedConnection.class)
                ? connection
                : bound(new Loan(connection, (sound, sqlNanos) -> OtherPools.giveBack(source, connection, sound)));
    }

    private Connection bound(Loan loan) {
        return new BoundedConnection(loan, new StatementExecutor(loan.connection(), runtime, canceller, catalogue))
                .proxy(Connection.class);
    }

    @SuppressWarnings("ReferenceEquality") // Only the very source has this stand-in.
    private @Nullable Object unwrap(MethodInvocation call) throws Throwable {
        Object unwrapped = call.proceed();
        Object proxy = ((ProxyMethodInvocation) call).getProxy();
        return unwrapped == call.getThis() && ((Class<?>) call.getArguments()[0]).isInstance(proxy)
                ? identity.unwrapped(proxy)
                : unwrapped;
    }

    /** HikariCP ignores a connection that is not its own. */
    private @Nullable Object evict(MethodInvocation call) throws Throwable {
        Object[] args = call.getArguments();
        BoundedConnection bounded = args.length == 1 ? BoundedConnection.behind(args[0]) : null;
        if (bounded == null) {
            return call.proceed();
        }
        if (lender != null && !bounded.target.isClosed()) {
            bounded.evict();
            return null;
        }
        args[0] = bounded.target;
        return call.proceed();
    }
}
