package io.github.deadline.internal.integration.grpc;

import io.github.deadline.spi.Integration;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;

/** Runs the handler of each call under its budget. A stream of requests may last for days, and so gets none. */
record BudgetServerInterceptor(Integration grpc, boolean enabled) implements ServerInterceptor {

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        if (!enabled || !call.getMethodDescriptor().getType().clientSendsOneMessage()) {
            return next.startCall(call, headers);
        }
        BudgetedServerCall<Q, R> budgeted = new BudgetedServerCall<>(call, headers, grpc);
        return new SimpleForwardingServerCallListener<>(next.startCall(budgeted, headers)) {
            @Override
            public void onMessage(Q request) {
                budgeted.deliver(() -> super.onMessage(request));
            }

            @Override
            public void onHalfClose() {
                budgeted.halfClosed(super::onHalfClose);
            }

            @Override
            public void onCancel() {
                budgeted.cancelled();
                super.onCancel();
            }

            @Override
            public void onComplete() {
                budgeted.end();
                super.onComplete();
            }
        };
    }
}
