package io.github.deadline.internal.integration.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.inbound.HttpCall;
import io.github.deadline.internal.policy.inbound.InboundPolicy;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.spi.InboundScope;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that arrived over an integration's protocol, under the policy that HTTP requests have. */
final class ReceivedRequest implements InboundScope {

    private final InboundRequest inbound;
    private final DeadlineScope scope;
    private int status = 200;

    private ReceivedRequest(InboundRequest inbound) {
        this.inbound = inbound;
        this.scope = ThreadScope.open(inbound.budget());
    }

    static InboundScope open(InboundPolicy policy, HttpCall call) {
        InboundRequest inbound = policy.open(call, null);
        ReceivedRequest received = new ReceivedRequest(inbound);
        try {
            inbound.admit();
        } catch (DeadlineExceededException spent) {
            received.failed(spent);
            received.close();
            throw spent;
        }
        inbound.budget().request().handler().threadArrives();
        inbound.enterHandler();
        return received;
    }

    @Override
    public void failed(Throwable failure) {
        DeadlineExceededException expiry = inbound.expiryBehind(failure);
        status = expiry == null ? 500 : inbound.giveUp(failure, expiry).status();
    }

    @Override
    public boolean hasChangedNothing() {
        return inbound.budget().request().hasChangedNothing();
    }

    @Override
    public void close() {
        scope.close();
        inbound.finish(status);
    }

    /** It shows as a GET or a POST to the path {@code /<integration>/<route>}, by which a route can be configured. */
    record Arrival(String path, boolean safe, Function<String, @Nullable String> headers) implements HttpCall {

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
            return true;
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
