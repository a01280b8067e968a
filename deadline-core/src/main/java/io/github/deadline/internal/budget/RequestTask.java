package io.github.deadline.internal.budget;

import static io.github.deadline.internal.time.Nanos.UNLIMITED;

import io.github.deadline.DeadlineScope;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Work that a request hands to another thread. It counts as the request's from its submission to its end. */
public final class RequestTask {

    private static final ThreadLocal<@Nullable RequestTask> RUNNING = new ThreadLocal<>();

    private final Budget budget;
    private final long submittedNanos;
    private final AtomicBoolean counted = new AtomicBoolean(true);

    private RequestTask(Budget budget) {
        this.budget = budget;
        this.submittedNanos = budget.request().runtime().clock().nanoTime();
    }

    /** Call it on the submitting thread. What work for everyone starts, such as a lazy bean, gets no deadline. */
    public static RequestTask submit(Budget budget) {
        RequestState request = budget.request();
        request.handler().threads().taskSubmitted();

        return new RequestTask(
                budget.hasImposedDeadline() && request.handler().threads().isInSharedWork(true)
                        ? budget.shared()
                        : budget);
    }

    public Budget budget() {
        return budget;
    }

    /** Opens the budget on the thread that runs the task. Closing the scope ends the task. */
    public DeadlineScope start() {
        boolean threadIsCounted = budget.isOfSameRequest(ThreadScope.current());
        DeadlineScope scope = ThreadScope.open(budget);
        Guesses.threadIsFollowed();
        if (threadIsCounted) {
            // Its executor has counted it, or it is the caller's own.
            end();
            return scope;
        }
        Guesses guesses = budget.request().handler().guesses();
        if (guesses != null) {
            guesses.taskStarted();
        }
        RequestTask outer = RUNNING.get();
        RUNNING.set(this);
        return () -> {
            leaveThread();
            RUNNING.set(outer);
            scope.close();
        };
    }

    /** As {@link #start()}, and reports the task's wait in the queue of {@code executor}. */
    public DeadlineScope startOn(String executor) {
        budget.request().leftQueue(executor, submittedNanos);
        return start();
    }

    /** Notes that the work under {@code budget} gives a task to a thread that will not be followed. */
    public static void handedOver(Budget budget) {
        budget.request().handler().handedOver();
    }

    /** Makes the task that is running on this thread the request's handler, as a controller's callable is. */
    static void becomeHandler(RequestState request) {
        RequestTask running = RUNNING.get();
        if (running != null && running.budget.request().equals(request)) {
            running.leaveThread();
        }
        request.handler().threadArrives();
    }

    /**
     * Runs the task as a job of its own, with no deadline, for work that nobody can wait for. Its writes still count
     * for the request. Closing the scope ends the task.
     */
    public DeadlineScope startApart() {
        RequestState parent = budget.request();
        Guesses.threadIsFollowed();
        Budget job =
                parent.runtime().jobBudget(new Apart(parent.writes()::declare, parent.isUnderDeadline()), UNLIMITED);
        DeadlineScope scope = ThreadScope.open(job);
        return () -> {
            job.request().finish();
            end();
            scope.close();
        };
    }

    /** As {@link #submit}, for a task that will {@link #startApart()}. */
    public static RequestTask submitApart(Budget budget) {
        handedOver(budget);
        budget.request().handler().threads().taskSubmitted();
        return new RequestTask(budget);
    }

    private record Apart(Runnable onWrite, boolean isToldToFinish) implements Origin {

        @Override
        public @Nullable String route() {
            return BACKGROUND.route();
        }
    }

    private void leaveThread() {
        Guesses guesses = budget.request().handler().guesses();
        if (guesses != null) {
            guesses.taskEnded();
        }
        end();
    }

    /** Ends a task that will not run. Safe to repeat. */
    public void end() {
        if (counted.getAndSet(false)) {
            budget.request().handler().threads().taskEnded();
        }
    }
}
