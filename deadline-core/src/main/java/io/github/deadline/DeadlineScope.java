package io.github.deadline;

/**
 * A budget in force on this thread. Open it in try-with-resources; closing it, on any thread, restores the budget
 * around it.
 */
public interface DeadlineScope extends AutoCloseable {

    @Override
    void close();
}
