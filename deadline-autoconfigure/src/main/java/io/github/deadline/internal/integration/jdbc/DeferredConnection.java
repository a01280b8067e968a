package io.github.deadline.internal.integration.jdbc;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a safe request gets from a full pool once it is late or has met an expiry. Only its first statement shows what
 * the connection is for. A read is refused or shed as usual, and a write, such as an audit row, waits for the pool.
 */
final class DeferredConnection extends Deferred<Connection> {

    private final ConnectionProvider lender;
    private final Function<Loan, Connection> bound;
    private final Predicate<String> isRead;
    private boolean autoCommit;
    private boolean readOnly;
    private boolean writes;
    private @Nullable SQLException failure;

    private DeferredConnection(ConnectionProvider lender, Function<Loan, Connection> bound, Predicate<String> isRead) {
        this.lender = lender;
        this.bound = bound;
        this.isRead = isRead;
        this.autoCommit = lender.lendsInAutoCommit();
    }

    static Connection of(ConnectionProvider lender, Function<Loan, Connection> bound, Predicate<String> isRead) {
        return new DeferredConnection(lender, bound, isRead).proxy(Connection.class);
    }

    @Override
    Connection open() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        try {
            return bound.apply(writes ? lender.acquireToWrite() : lender.acquire());
        } catch (SQLException notLent) {
            // The rest of a transaction must not commit without the statement that this was for.
            failure = autoCommit ? null : notLent;
            throw notLent;
        }
    }

    @Override
    @Nullable
    Object unopened(Method method, Object[] args) throws SQLException {
        return switch (method.getName()) {
            case "getAutoCommit" -> autoCommit;
            case "isReadOnly" -> readOnly;
            case "getWarnings", "clearWarnings" -> null;
            case "setAutoCommit" -> {
                autoCommit = (boolean) args[0];
                yield later(method, args);
            }
            case "setReadOnly" -> {
                readOnly = (boolean) args[0];
                yield later(method, args);
            }
            case "commit", "rollback" -> endTransaction(method.getName().equals("commit"));
            case "createStatement" -> new DeferredStatement(method, args).proxy(Statement.class);
            case "prepareStatement", "prepareCall" -> {
                notePurpose(args[0]);
                yield forward(method, args);
            }
            default -> forward(method, args);
        };
    }

    private @Nullable Object endTransaction(boolean commit) throws SQLException {
        SQLException lost = failure;
        failure = null;
        if (commit && lost != null) {
            throw lost;
        }
        return null;
    }

    private void notePurpose(Object sql) throws SQLException {
        if (isOpened()) {
            return;
        }
        // A read-write transaction may read in order to write.
        boolean mayWrite = !autoCommit && !readOnly;
        writes = !isRead.test(String.valueOf(sql)) || (mayWrite && lender.isForCleanUp());
        if (!writes && !mayWrite) {
            lender.checkRead();
        }
    }

    private final class DeferredStatement extends Deferred<Statement> {

        private final Method create;
        private final Object[] options;

        DeferredStatement(Method create, Object[] options) {
            this.create = create;
            this.options = options;
        }

        @Override
        Statement open() throws SQLException {
            return (Statement) Objects.requireNonNull(DeferredConnection.this.forward(create, options));
        }

        @Override
        @Nullable
        Object unopened(Method method, Object[] args) throws SQLException {
            if (method.getName().startsWith("set")) {
                return later(method, args);
            }
            if ((method.getName().startsWith("execute") || method.getName().equals("addBatch")) && args.length > 0) {
                notePurpose(args[0]);
            }
            return method.getName().equals("getWarnings") ? null : forward(method, args);
        }
    }
}
