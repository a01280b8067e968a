package io.github.deadline.internal.integration.grpc;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.Integration;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.MethodDescriptor;

/** Puts a channel's calls under the budget of the thread that makes them. */
record BudgetClientInterceptor(Integration grpc, boolean enabled) implements ClientInterceptor {

    /** A call can pass a stub, a channel bean and a factory's channel, which are all intercepted. */
    private static final CallOptions.Key<Boolean> SEEN = CallOptions.Key.createWithDefault("deadline-seen", false);

    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        if (!enabled || options.getOption(SEEN)) {
            return next.newCall(method, options);
        }
        CallOptions seen = options.withOption(SEEN, true);
        if (method.getType().clientSendsOneMessage()) {
            return new BudgetedClientCall<>(grpc.current(), method, seen, next);
        }
        ClientCall<Q, R> stream = next.newCall(method, seen);
        return method.isSafe() ? stream : new WritingStream<>(stream);
    }

    /** A stream may outlive the request that opened it, so each message is a write of the request that sends it. */
    private static final class WritingStream<Q, R> extends SimpleForwardingClientCall<Q, R> {

        WritingStream(ClientCall<Q, R> call) {
            super(call);
        }

        @Override
        public void sendMessage(Q message) {
            Deadlines.declareEffect();
            super.sendMessage(message);
        }
    }
}
