package io.github.deadline.internal.integration.grpc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.spi.InboundCall;
import io.github.deadline.spi.Integration;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One inbound call. Its budget opens when its request has been read, and ends with its status. */
final class BudgetedServerCall<Q, R> extends SimpleForwardingServerCall<Q, R> {

    private final Metadata headers;
    private final Integration grpc;
    private volatile @Nullable InboundCall inbound;
    private volatile boolean closed;
    private volatile boolean refused;
    private volatile boolean halfClosed;

    BudgetedServerCall(ServerCall<Q, R> call, Metadata headers, Integration grpc) {
        super(call);
        this.headers = headers;
        this.grpc = grpc;
    }

    /**
     * Passes an event on under the budget, unless the call has expired on its way here. The first event decides that,
     * because a Kotlin handler begins with the message, and a Java handler with the half-close.
     */
    void deliver(Runnable event) {
        if (inbound == null && !closed) {
            admit();
        }
        if (refused) {
            return;
        }
        InboundCall call = inbound;
        if (call == null || closed) {
            event.run();
            return;
        }
        try (DeadlineScope scope = call.enter()) {
            runAndAnswerExpiry(event, call);
        }
    }

    void halfClosed(Runnable event) {
        halfClosed = true;
        deliver(event);
        InboundCall call = inbound;
        if (call != null && !getMethodDescriptor().getType().serverSendsOneMessage()) {
            call.responseBegan();
        }
    }

    private void admit() {
        try {
            inbound = accept();
        } catch (DeadlineExceededException spent) {
            refused = true;
            closeAsExpired(spent, true, new Metadata());
        }
    }

    private InboundCall accept() {
        MethodDescriptor<Q, R> method = getMethodDescriptor();
        Function<String, @Nullable String> sent = GrpcWire.reader(headers);
        // Unlike the header, the context's deadline has been running while the call waited for a thread.
        Deadline deadline = Context.current().getDeadline();
        return grpc.accept(
                method.getFullMethodName(),
                method.isSafe(),
                getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR),
                name -> deadline != null && name.equals(GrpcWire.TIMEOUT)
                        ? GrpcWire.timeout(deadline.timeRemaining(TimeUnit.MILLISECONDS))
                        : sent.apply(name));
    }

    private void runAndAnswerExpiry(Runnable handler, InboundCall call) {
        try {
            handler.run();
        } catch (RuntimeException failure) {
            Optional<DeadlineExceededException> expiry = closed ? Optional.empty() : call.failed(failure);
            closeAsExpired(expiry.orElseThrow(() -> failure), call.hasChangedNothing(), new Metadata());
        }
    }

    @Override
    public void sendMessage(R message) {
        InboundCall call = inbound;
        if (call != null) {
            call.responseBegan();
        }
        super.sendMessage(message);
    }

    /** A handler may write after it has closed the call, so nothing is vouched for here. */
    @Override
    public void close(Status status, Metadata trailers) {
        InboundCall call = inbound;
        boolean failed = !status.isOk() && !GrpcWire.isRejection(status);
        Optional<DeadlineExceededException> expiry =
                call != null && failed && !closed ? call.failed(status.asException()) : Optional.empty();
        // Any other code is one that the application chose.
        boolean unworded = status.getCode() == Status.Code.UNKNOWN || status.getCode() == Status.Code.DEADLINE_EXCEEDED;
        if (expiry.isPresent() && unworded) {
            closeAsExpired(expiry.get(), false, trailers);
        } else {
            finish(status, trailers);
        }
    }

    private void closeAsExpired(DeadlineExceededException expiry, boolean changedNothing, Metadata trailers) {
        GrpcWire.set(trailers, GrpcWire.EXCEEDED, expiry.phaseName());
        GrpcWire.set(trailers, GrpcWire.EFFECTS, changedNothing ? "none" : "possible");
        finish(GrpcWire.statusOf(expiry, changedNothing), trailers);
    }

    private void finish(Status status, Metadata trailers) {
        closed = true;
        end();
        super.close(status, trailers);
    }

    void cancelled() {
        InboundCall call = inbound;
        if (call != null) {
            call.callerLeft();
        }
        // A Java handler has not begun, and so will never close the call.
        if (!halfClosed) {
            end();
        }
    }

    void end() {
        InboundCall call = inbound;
        if (call != null) {
            call.close();
        }
    }
}
