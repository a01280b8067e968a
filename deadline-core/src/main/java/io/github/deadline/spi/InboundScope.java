package io.github.deadline.spi;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;

/** The budget of one inbound request. Close it on the thread that opened it, when the request has been answered. */
public interface InboundScope extends DeadlineScope {

    /** The handler has failed. Answer with the protocol's own timeout if {@link Deadlines#isExceeded} says so. */
    void failed(Throwable failure);

    /** Whether the starter can vouch that the request has changed nothing, so that its caller may repeat it. */
    boolean hasChangedNothing();
}
