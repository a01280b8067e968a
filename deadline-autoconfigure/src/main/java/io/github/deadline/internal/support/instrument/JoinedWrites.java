package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.CallStacks;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import java.util.function.BooleanSupplier;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Counts a client's uncommitted writes as Spring's transaction begins to commit. Spring commits the client last, even if
 * an after-commit callback has failed, so a request that was stopped in between would be half done.
 */
public final class JoinedWrites {

    private static final boolean HAS_SPRING_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            JoinedWrites.class.getClassLoader());

    private JoinedWrites() {}

    /**
     * Does nothing outside Spring's transaction.
     *
     * @param uncommitted whether the writes are still open by then. Pass the same object for all writes of one session.
     */
    public static void countAtCommit(Work work, BooleanSupplier uncommitted) {
        if (HAS_SPRING_TRANSACTIONS) {
            Commit.register(work, uncommitted);
        }
    }

    private record Commit(Work work, BooleanSupplier uncommitted) implements TransactionSynchronization {

        static void register(Work work, BooleanSupplier uncommitted) {
            Commit commit = new Commit(work, uncommitted);
            if (!TransactionSynchronizationManager.isSynchronizationActive()
                    || TransactionSynchronizationManager.getSynchronizations().contains(commit)) {
                return;
            }
            TransactionSynchronizationManager.registerSynchronization(commit);
            // A write from one of the commit's own callbacks has missed beforeCommit.
            if (work.hasDeadline() && CallStacks.isCommittingTransaction()) {
                commit.count();
            }
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            count();
        }

        @Override
        public void afterCompletion(int status) {
            if (status != STATUS_ROLLED_BACK) {
                count();
            }
        }

        private void count() {
            if (uncommitted.getAsBoolean()) {
                work.begin(Kind.COMMIT).close();
            }
        }
    }
}
