package io.github.deadline.internal.integration.grpc;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.spi.Exchange;
import io.github.deadline.spi.Work;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One outbound call with one request. The real call is made as this one starts, when its deadline is known. */
final class BudgetedClientCall<Q, R> extends ForwardingClientCall<Q, R> {

    private static final int OK = 200;
    private static final int REJECTED = 422;
    private static final int REFUSED = 503;
    private static final int TIMED_OUT = 504;

    private final Context context = Context.current();
    private final Work work;
    private final MethodDescriptor<Q, R> method;
    private final CallOptions options;
    private final Channel channel;
    private volatile ClientCall<Q, R> call = new Unsent<>();
    private volatile @Nullable Exchange exchange;

    BudgetedClientCall(Work work, MethodDescriptor<Q, R> method, CallOptions options, Channel channel) {
        this.work = work;
        this.method = method;
        this.options = options;
        this.channel = channel;
    }

    @Override
    protected ClientCall<Q, R> delegate() {
        return call;
    }

    @Override
    public void start(Listener<R> listener, Metadata headers) {
        Exchange begun;
        try {
            // As a PUT, a write is awaited, and whether to repeat it stays the application's decision.
            begun = work.send(method.isSafe() ? "GET" : "PUT", address(), GrpcWire.reader(headers));
        } catch (DeadlineExceededException spent) {
            listener.onClose(GrpcWire.statusOf(spent, false), new Metadata());
            return;
        }
        exchange = begun;
        if (!blocksCaller()) {
            begun.runsInBackground();
        }
        Context outer = context.attach();
        try {
            begun.propagate((name, value) -> GrpcWire.set(headers, name, value));
            call = channel.newCall(
                    method, begun.timeout().map(limit -> within(limit, headers)).orElse(options));
            call.start(new Outcome(listener, begun), headers);
        } catch (RuntimeException failure) {
            begun.close();
            throw failure;
        } finally {
            context.detach(outer);
        }
    }

    /** The alarm is set only now, since a call that is cancelled sooner throws when it is given its request. */
    @Override
    public void halfClose() {
        super.halfClose();
        Exchange begun = exchange;
        if (begun != null) {
            begun.onExpiry(() -> cancel("The budget ran out", null));
        }
    }

    /** Interceptors give a default deadline only to a call that has none, so such a call gets just the header. */
    private CallOptions within(Duration limit, Metadata headers) {
        Deadline own = options.getDeadline();
        if (own == null) {
            GrpcWire.set(headers, GrpcWire.TIMEOUT, GrpcWire.timeout(limit.toMillis()));
            return options;
        }
        boolean tighter = limit.toMillis() < own.timeRemaining(TimeUnit.MILLISECONDS);
        return tighter ? options.withDeadlineAfter(limit.toMillis(), TimeUnit.MILLISECONDS) : options;
    }

    /** A blocking stub runs the call's callbacks on the waiting thread, through an executor of its own. */
    private boolean blocksCaller() {
        Executor executor = options.getExecutor();
        return method.getType().serverSendsOneMessage()
                && executor != null
                && executor.getClass().getName().startsWith("io.grpc.stub.ClientCalls$");
    }

    private URI address() {
        try {
            return new URI("grpc", channel.authority(), "/" + method.getFullMethodName(), null, null);
        } catch (URISyntaxException nameless) {
            return URI.create("grpc:/");
        }
    }

    /** Tells the budget how the call ended, before the application hears of it. */
    private final class Outcome extends SimpleForwardingClientCallListener<R> {

        private final Exchange sent;
        private boolean streaming;

        Outcome(Listener<R> listener, Exchange sent) {
            super(listener);
            this.sent = sent;
        }

        @Override
        public void onMessage(R message) {
            if (!streaming && !method.getType().serverSendsOneMessage()) {
                streaming = true;
                sent.succeeded();
            }
            super.onMessage(message);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            Optional<DeadlineExceededException> expiry;
            try (sent) {
                expiry = report(status, GrpcWire.reader(trailers));
            }
            // A server passes on the trailers of an exception, and these say nothing of its own request.
            GrpcWire.remove(trailers, GrpcWire.EXCEEDED);
            GrpcWire.remove(trailers, GrpcWire.EFFECTS);
            boolean unavailable = status.getCode() == Status.Code.UNAVAILABLE;
            super.onClose(
                    expiry.map(cause -> GrpcWire.statusOf(cause, unavailable)).orElse(status), trailers);
        }

        private Optional<DeadlineExceededException> report(Status status, Function<String, @Nullable String> trailers) {
            if (status.isOk() || GrpcWire.isRejection(status)) {
                sent.replied(status.isOk() ? OK : REJECTED, trailers);
                return Optional.empty();
            }
            if (trailers.apply(GrpcWire.EXCEEDED) == null) {
                return sent.failed(status.asException());
            }
            sent.replied(status.getCode() == Status.Code.UNAVAILABLE ? REFUSED : TIMED_OUT, trailers);
            return sent.calleesExpiry();
        }
    }

    /** Stands for a call that has not been started, or was refused. */
    private static final class Unsent<Q, R> extends ClientCall<Q, R> {

        @Override
        public void start(Listener<R> listener, Metadata headers) {}

        @Override
        public void request(int messages) {}

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable cause) {}

        @Override
        public void halfClose() {}

        @Override
        public void sendMessage(Q message) {}
    }
}
