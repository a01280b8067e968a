package io.github.deadline.internal.integration.feign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import feign.Client;
import feign.Request;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.http.Transport;
import io.github.deadline.internal.support.http.UrlConnectionTransport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Reaches the HTTP library beneath a Feign {@link Client}, which gives no handle on a call in flight. */
@FunctionalInterface
interface FeignTransport {

    /** A client for one sending, and the way to abort that, if there is one. */
    record Link(Client client, @Nullable Transport transport) {}

    Link open(Request request, URI uri, Request.Options options) throws IOException;

    /** Null where the library is not known. An application's subclass is not, as it may send in its own way. */
    static @Nullable FeignTransport of(Client client) {
        return switch (client.getClass().getName()) {
            case "feign.Client$Default", "feign.DefaultClient", "feign.Client$Proxied" ->
                probeDefault() == null ? new UrlConnections(client) : null;
            case "feign.hc5.ApacheHttp5Client" -> FeignApacheTransport.of(client);
            default -> null;
        };
    }

    /** A twin of Feign's default transport that lacked one of these would lose the application's TLS settings. */
    static @Nullable Coverage probeDefault() {
        return Transport.probe(PrivateField.FEIGN_SOCKETS, PrivateField.FEIGN_VERIFIER, PrivateField.FEIGN_UNBUFFERED);
    }

    static FeignTransport headerOnly(Client client) {
        return (request, uri, options) -> new Link(client, null);
    }

    /** Feign's default, which is sent through a twin that has been given the connection beforehand. */
    final class UrlConnections implements FeignTransport {

        private final @Nullable SSLSocketFactory sockets;
        private final @Nullable HostnameVerifier verifier;
        private final boolean unbuffered;
        private final Client client;

        private UrlConnections(Client client) {
            this.sockets = PrivateField.FEIGN_SOCKETS.read(client, SSLSocketFactory.class);
            this.verifier = PrivateField.FEIGN_VERIFIER.read(client, HostnameVerifier.class);
            this.unbuffered = !Boolean.FALSE.equals(PrivateField.FEIGN_UNBUFFERED.read(client, Boolean.class));
            this.client = client;
        }

        @Override
        public Link open(Request request, URI uri, Request.Options options) throws IOException {
            URL url = new URL(request.url());
            HttpURLConnection connection = client instanceof Client.Proxied proxied
                    ? proxied.getConnection(url)
                    : (HttpURLConnection) url.openConnection();
            connection.setConnectTimeout(options.connectTimeoutMillis());
            connection.setReadTimeout(options.readTimeoutMillis());
            // Set here and not by the twin, which would replace the factory that the transport puts around it.
            if (sockets != null && connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(sockets);
            }
            Client twin = new Client.Default(null, verifier, unbuffered) {
                @Override
                public HttpURLConnection getConnection(URL same) {
                    return connection;
                }
            };
            // Feign sets the timeouts again, so it is given those that the transport has tightened meanwhile.
            Client sender = (stamped, own) -> twin.execute(
                    stamped,
                    new Request.Options(
                            connection.getConnectTimeout(),
                            MILLISECONDS,
                            connection.getReadTimeout(),
                            MILLISECONDS,
                            own.isFollowRedirects()));
            return new Link(sender, new UrlConnectionTransport(connection));
        }
    }
}
