package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
import org.jspecify.annotations.Nullable;

/** All that policies and adapters report. It is called on request threads and event loops, and must be quick. */
public interface Events {

    /** The status of a request whose caller hung up before the answer, as nginx logs it. */
    int CALLER_LEFT = 499;

    /** An inbound request ended. {@code budget} is the one it arrived with, which may hold no deadline. */
    default void requestFinished(Budget budget, int status) {}

    /** A request that has just ended was left to run {@code lateNanos} past its deadline. */
    default void outran(RequestState request, FinishReason reason, long lateNanos) {}

    /** A request has not answered, long after its deadline. It comes once, on the timer's thread, so must not block. */
    default void stillRunning(RequestState request, long lateNanos) {}

    /** A request that was late, met an expiry or lost a result is about to finish. It still has its origin. */
    default void requestTroubled(Budget budget, int status) {}

    /** A step ran out of time or was refused early. */
    default void expired(RequestState request, DeadlineExceededException expiry) {}

    /** A deadline header had no effect. Both words come from fixed sets, never from the caller. */
    default void headerIgnored(String header, String reason) {}

    /** A connection pool came under the starter. */
    default void poolAdded(String pool, PoolState state) {}

    /** A wait for a connection ended. */
    default void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {}

    /** A connection was borrowed under {@code budget}. */
    default void poolLent(String pool, Budget budget) {}

    /** A connection borrowed under {@code budget} went back, having run SQL for {@code sqlNanos} of its time. */
    default void poolReleased(String pool, Budget budget, long holdNanos, long sqlNanos) {}

    /** An HTTP request is being sent. {@code retry} tells a repeat of an earlier call from a new one. */
    default void attemptSent(String dependency, RequestState request, boolean retry) {}

    /** A retry was not made. {@code reason} comes from a fixed set. */
    default void retryVetoed(String dependency, String reason) {}

    /** An open circuit breaker turned a call away. */
    default void breakerRejected(String breaker, RequestState request) {}

    /** A task left an executor's queue. */
    default void executorWaited(String executor, RequestState request, long waitNanos) {}

    /** The starter found a bean that waits, and says how far it bounds it. A later report replaces an earlier one. */
    default void covered(String beanName, Coverage coverage) {}

    /** How a wait for a connection ended. */
    enum PoolOutcome {
        ACQUIRED,
        TIMED_OUT,
        REFUSED
    }

    /** A pool's occupancy, read when someone asks. */
    interface PoolState {

        /** Threads that wait for a connection. */
        int waiting();

        /** Connections in use. */
        int active();

        /** The most connections that the pool may hold. */
        int size();

        /** The driver's last error while connections cannot be opened, in words that are safe to show. */
        default @Nullable String connectFailure() {
            return null;
        }
    }
}
