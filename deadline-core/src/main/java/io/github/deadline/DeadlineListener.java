package io.github.deadline;

/** Declare one as a bean to hear of every expiry and early refusal. */
@FunctionalInterface
public interface DeadlineListener {

    /**
     * Called on the thread that found the budget spent, which may be an event loop: do not block.
     *
     * @param route the handler's method and pattern, such as {@code GET /orders/{id}}, or the name of a job
     * @param expiry what the interrupted code is told
     */
    void onExpiry(String route, DeadlineExceededException expiry);
}
