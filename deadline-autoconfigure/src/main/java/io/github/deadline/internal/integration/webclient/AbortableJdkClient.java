package io.github.deadline.internal.integration.webclient;

import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import reactor.core.Disposable;

/** One exchange's view of the application's JDK client. Spring caches the body, which hides a cancel from it. */
final class AbortableJdkClient extends HttpClient {

    private final HttpClient client;
    private final Disposable.Swap abort;

    private AbortableJdkClient(HttpClient client, Disposable.Swap abort) {
        this.client = client;
        this.abort = abort;
    }

    static AbortingConnector.@Nullable Twins twinsOf(ClientHttpConnector own) {
        HttpClient client = PrivateField.JDK_CONNECTOR_CLIENT.read(own, HttpClient.class);
        return client == null
                ? null
                : abort -> PrivateField.copySettings(
                        own, new JdkClientHttpConnector(new AbortableJdkClient(client, abort)));
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        return client.sendAsync(request, abortable(handler));
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, PushPromiseHandler<T> pushes) {
        return client.sendAsync(request, abortable(handler), pushes);
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        return client.send(request, abortable(handler));
    }

    private <T> BodyHandler<T> abortable(BodyHandler<T> handler) {
        return reply -> new Body<>(handler.apply(reply), abort);
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return client.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return client.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return client.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return client.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return client.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return client.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return client.authenticator();
    }

    @Override
    public Version version() {
        return client.version();
    }

    @Override
    public Optional<Executor> executor() {
        return client.executor();
    }

    /** Can be aborted only until its end, after which the connection may be another call's. */
    private record Body<T>(BodySubscriber<T> reader, Disposable.Swap abort) implements BodySubscriber<T> {

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            abort.replace(subscription::cancel);
            reader.onSubscribe(subscription);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            reader.onNext(buffers);
        }

        @Override
        public void onError(Throwable failure) {
            abort.replace(null);
            reader.onError(failure);
        }

        @Override
        public void onComplete() {
            abort.replace(null);
            reader.onComplete();
        }

        @Override
        public CompletionStage<T> getBody() {
            return reader.getBody();
        }
    }
}
