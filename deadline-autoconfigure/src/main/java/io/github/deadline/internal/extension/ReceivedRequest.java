package io.github.deadline.internal.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.PrivateAddresses;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.spi.InboundCall;
import io.github.deadline.spi.InboundScope;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that arrived over an integration's protocol, under the policy that HTTP requests have. */
final class ReceivedRequest implements InboundCall {

    private static final int OK = 200;
    private static final int FAILED = 500;
    private static final int TIMED_OUT = 504;

    /** A caller whose deadline has passed may hang up this long before the same deadline passes here. */
    private static final long LONGEST_LAG = 5_000 * Nanos.MILLISECOND;

    private static final Executor ENDINGS = new Aborts("inbound-end");

    private final InboundRequest inbound;
    private final RequestState request;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile int status = OK;

    private ReceivedRequest(InboundRequest inbound) {
        this.inbound = inbound;
        this.request = inbound.budget().request();
    }

    static InboundCall open(InboundPolicy policy, HttpCall call) {
        InboundRequest inbound = policy.open(call, null);
        ReceivedRequest received = new ReceivedRequest(inbound);
        try {
            inbound.admit();
        } catch (DeadlineExceededException spent) {
            received.failed(spent);
            received.close();
            throw spent;
        }
        return received;
    }

    @Override
    public DeadlineScope enter() {
        if (closed.get()) {
            return ThreadScope.open(inbound.budget());
        }
        DeadlineScope scope = inbound.enterThread(inbound.budget());
        inbound.enterHandler();
        return () -> {
            inbound.leaveThread();
            scope.close();
        };
    }

    @Override
    public void responseBegan() {
        inbound.responseBegan();
    }

    @Override
    public Optional<DeadlineExceededException> failed(Throwable failure) {
        DeadlineExceededException expiry = inbound.expiryBehind(failure);
        status = expiry == null ? FAILED : inbound.giveUp(failure, expiry).status();
        return Optional.ofNullable(expiry);
    }

    @Override
    public void callerLeft() {
        Clock clock = inbound.clock();
        long now = clock.nanoTime();
        long left = inbound.budget().remainingAt(now);
        if (request.handler().hasTasks() && left > 0 && left < LONGEST_LAG && !closed.get()) {
            // Ending the request now would lift the deadline from its tasks.
            clock.arm(now + left, () -> ENDINGS.execute(this::endUnanswered));
        } else {
            endUnanswered();
        }
    }

    private void endUnanswered() {
        if (status == OK && !closed.get()) {
            if (inbound.budget().isNearlySpent()) {
                request.abandon();
            }
            status = request.isAbandoned() && request.lastExpiry() != null ? TIMED_OUT : Events.CALLER_LEFT;
        }
        close();
    }

    @Override
    public boolean hasChangedNothing() {
        return request.hasChangedNothing();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            inbound.finish(status);
        }
    }

    /** A request that stays on the thread that took it. */
    record OnThread(InboundCall call, DeadlineScope scope) implements InboundScope {

        @Override
        public void failed(Throwable failure) {
            call.failed(failure);
        }

        @Override
        public boolean hasChangedNothing() {
            return call.hasChangedNothing();
        }

        @Override
        public void close() {
            scope.close();
            call.close();
        }
    }

    /** It shows as a GET or a POST to the path {@code /<integration>/<route>}, by which a route can be configured. */
    record Arrival(String path, boolean safe, Function<String, @Nullable String> headers, BooleanSupplier internal)
            implements HttpCall {

        static boolean isInternal(@Nullable SocketAddress peer, Function<String, @Nullable String> headers) {
            boolean near = peer instanceof InetSocketAddress remote
                    ? !remote.isUnresolved() && PrivateAddresses.contain(remote.getAddress())
                    : peer != null;
            return near && PrivateAddresses.forwardedOnly(headers);
        }

        @Override
        public String method() {
            return safe ? "GET" : "POST";
        }

        @Override
        public @Nullable String header(String name) {
            return headers.apply(name);
        }

        @Override
        public boolean isInternal() {
            return internal.getAsBoolean();
        }

        @Override
        public String handlerPattern() {
            return path;
        }

        @Override
        public boolean hasResponseBegun() {
            return false;
        }
    }
}
