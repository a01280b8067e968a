package io.github.deadline.internal.support.http;

import io.github.deadline.internal.support.instrument.Interrupter;

/**
 * The JDK's client and Reactor Netty. The calling thread only waits for a future, and Spring cancels the exchange when
 * that wait is interrupted. Neither heeds an interrupt during the body, but both heed the closing of its stream.
 */
final class InterruptibleTransport implements Transport {

    private final Interrupter caller = new Interrupter();

    @Override
    public void abortRequest() {
        caller.interrupt();
    }

    @Override
    public void requestEnded() {
        caller.leave();
    }
}
