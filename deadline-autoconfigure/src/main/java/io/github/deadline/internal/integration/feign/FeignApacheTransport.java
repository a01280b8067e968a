package io.github.deadline.internal.integration.feign;

import feign.Client;
import feign.Request;
import feign.hc5.ApacheHttp5Client;
import io.github.deadline.internal.support.http.ApacheTransport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.net.URI;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.Configurable;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/** Feign on Apache HttpClient 5. It builds a request that cannot be cancelled, so that is copied into one that can. */
final class FeignApacheTransport implements FeignTransport {

    private final CloseableHttpClient apache;

    private FeignApacheTransport(CloseableHttpClient apache) {
        this.apache = apache;
    }

    static @Nullable FeignTransport of(Client client) {
        CloseableHttpClient apache = PrivateField.FEIGN_APACHE_CLIENT.read(client, CloseableHttpClient.class);
        return apache == null ? null : new FeignApacheTransport(apache);
    }

    @Override
    public Link open(Request request, URI uri, Request.Options options) {
        HttpUriRequestBase cancellable =
                new HttpUriRequestBase(request.httpMethod().name(), uri);
        return new Link(new ApacheHttp5Client(new Copying(cancellable)), new ApacheTransport(cancellable, null));
    }

    private final class Copying extends CloseableHttpClient implements Configurable {

        private final HttpUriRequestBase copy;

        Copying(HttpUriRequestBase copy) {
            this.copy = copy;
        }

        @Override
        protected CloseableHttpResponse doExecute(HttpHost target, ClassicHttpRequest request, HttpContext context)
                throws IOException {
            copy.setScheme(request.getScheme());
            copy.setAuthority(request.getAuthority());
            copy.setPath(request.getPath());
            copy.setHeaders(request.getHeaders());
            copy.setEntity(request.getEntity());
            return CloseableHttpResponse.adapt(apache.executeOpen(target, copy, context));
        }

        @Override
        public RequestConfig getConfig() {
            return apache instanceof Configurable own ? own.getConfig() : RequestConfig.DEFAULT;
        }

        /** The client is the application's, and outlives this view of it. */
        @Override
        public void close(CloseMode mode) {}

        @Override
        public void close() {}
    }
}
