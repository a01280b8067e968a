package io.github.deadline.internal.integration.webclient;

import io.github.deadline.internal.support.instrument.PrivateField;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.apache.hc.client5.http.impl.Operations;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.nio.AsyncConnectionEndpoint;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.function.Supplier;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.nio.AsyncPushConsumer;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.HandlerFactory;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorStatus;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import reactor.core.Disposable;

/** One exchange's view of the application's Apache client. Spring drops the future that could end the exchange. */
final class AbortableApacheClient extends CloseableHttpAsyncClient {

    private final CloseableHttpAsyncClient client;
    private final Disposable.Swap abort;

    private AbortableApacheClient(CloseableHttpAsyncClient client, Disposable.Swap abort) {
        this.client = client;
        this.abort = abort;
    }

    @SuppressWarnings("unchecked") // It goes back into the constructor that it came from.
    static AbortingConnector.@Nullable Twins twinsOf(ClientHttpConnector own) {
        CloseableHttpAsyncClient client =
                PrivateField.APACHE_CONNECTOR_CLIENT.read(own, CloseableHttpAsyncClient.class);
        BiFunction<HttpMethod, URI, HttpClientContext> contexts =
                PrivateField.APACHE_CONNECTOR_CONTEXTS.read(own, BiFunction.class);
        if (client == null || contexts == null) {
            return null;
        }
        return abort -> PrivateField.copySettings(
                own, new HttpComponentsClientHttpConnector(new AbortableApacheClient(client, abort), contexts));
    }

    static boolean reachesLeases() {
        try {
            return PrivateField.APACHE_CAPTURED_LEASE.isIn(
                    Operations.cancellable(new CompletableFuture<>()).getClass());
        } catch (LinkageError moved) {
            return false;
        }
    }

    @Override
    protected <T> Future<T> doExecute(
            HttpHost target,
            AsyncRequestProducer request,
            AsyncResponseConsumer<T> response,
            HandlerFactory<AsyncPushConsumer> pushes,
            HttpContext context,
            FutureCallback<T> callback) {
        Future<T> exchange = client.execute(target, request, response, pushes, context, callback);
        abort.replace(() -> {
            AsyncConnectionEndpoint leased = leasedBy(exchange);
            if (exchange.cancel(true) && leased != null) {
                leased.close(CloseMode.IMMEDIATE);
            }
        });
        return exchange;
    }

    /**
     * The future cancels the operation that was registered last. When the pool had a connection ready, that is the
     * finished lease, and the exchange would go on. Closing a lease that has been given back does nothing.
     */
    private static @Nullable AsyncConnectionEndpoint leasedBy(Future<?> exchange) {
        AtomicReference<?> cancels = PrivateField.APACHE_FUTURE_OPERATION.read(exchange, AtomicReference.class);
        Object operation = cancels == null ? null : cancels.get();
        Future<?> lease = operation == null ? null : PrivateField.APACHE_CAPTURED_LEASE.read(operation, Future.class);
        if (lease == null || !lease.isDone() || lease.isCancelled()) {
            return null;
        }
        try {
            return lease.get() instanceof AsyncConnectionEndpoint endpoint ? endpoint : null;
        } catch (ExecutionException neverLeased) {
            return null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    @Override
    public IOReactorStatus getStatus() {
        return client.getStatus();
    }

    /** The client's life is the application's business, here and below. */
    @Override
    public void start() {}

    @Override
    public void awaitShutdown(TimeValue wait) {}

    @Override
    public void initiateShutdown() {}

    @Override
    public void close(CloseMode mode) {}

    @Override
    public void close() {}

    @Override
    @SuppressWarnings("deprecation") // It is abstract all the same.
    public void register(String host, String pattern, Supplier<AsyncPushConsumer> pushes) {
        client.register(host, pattern, pushes);
    }
}
