package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.DeadlineExceededException;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A lazy source borrows at its transaction's first statement. If that borrow fails, the statement is lost before there
 * is a {@link StatementExecutor} to doom, and the rest of the transaction could commit without it.
 */
final class LazyTransactions {

    private LazyTransactions() {}

    /** Makes the thread's transaction, if it runs on a lazy source, roll back and fail. */
    static void doomCurrent(DeadlineExceededException expiry) {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.getResourceMap().keySet().stream()
                        .anyMatch(LazyTransactions::isLazy)) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    throw new QueryTimeoutException(
                            "The transaction rolls back, because one of its statements got no connection", expiry);
                }
            });
        }
    }

    private static boolean isLazy(@Nullable Object resource) {
        return resource instanceof LazyConnectionDataSourceProxy
                || (resource instanceof DelegatingDataSource delegating && isLazy(delegating.getTargetDataSource()));
    }
}
