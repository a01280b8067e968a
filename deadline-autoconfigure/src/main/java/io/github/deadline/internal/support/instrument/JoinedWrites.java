package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.CallStacks;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Counts a client's uncommitted writes as Spring's transaction begins to commit. Spring commits the client last, even
 * if an after-commit callback has failed, so a request that was stopped in between would be half done.
 */
public final class JoinedWrites {

    private static final boolean HAS_SPRING_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            JoinedWrites.class.getClassLoader());

    private JoinedWrites() {}

    /** A client's session, which the application may yet commit or roll back by hand. */
    public interface Source {

        boolean hasUncommittedWork();
    }

    /** For a client that does not tell when its transaction ends. */
    public static void countAtCommit(Work work) {
        countAtCommit(work, null);
    }

    /** Does nothing outside Spring's transaction. */
    public static void countAtCommit(Work work, @Nullable Source source) {
        if (HAS_SPRING_TRANSACTIONS) {
            Commit.register(work, source);
        }
    }

    private record Commit(Work work, @Nullable Source source) implements TransactionSynchronization {

        static void register(Work work, @Nullable Source source) {
            Commit commit = new Commit(work, source);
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
            if (source == null || source.hasUncommittedWork()) {
                work.begin(Kind.COMMIT).close();
            }
        }
    }
}
