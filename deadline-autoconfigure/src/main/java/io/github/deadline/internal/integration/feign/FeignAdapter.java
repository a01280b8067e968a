package io.github.deadline.internal.integration.feign;

import feign.Client;
import feign.Request;
import feign.RequestTemplate;
import feign.Response;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.http.BoundedRequestFactory;
import io.github.deadline.internal.support.http.Transport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.util.UriComponentsBuilder;

/** Bounds a Feign transport by showing its calls as Spring's requests, so that both share one way to end a call. */
final class FeignAdapter implements Client {

    private final Client client;
    private final FeignTransport transport;
    private final Outbound outbound;

    FeignAdapter(Client client, Outbound outbound) {
        this.client = client;
        this.transport = Objects.requireNonNullElse(FeignTransport.of(client), FeignTransport.headerOnly(client));
        this.outbound = outbound;
    }

    /** Null stands for Feign's default transport. */
    static Coverage coverage(@Nullable Client client) {
        if (client == null ? FeignTransport.probeDefault() == null : FeignTransport.of(client) != null) {
            return Coverage.enforced(Coverage.Kind.CLIENT);
        }
        Coverage gap = client != null && client.getClass().getName().equals("feign.hc5.ApacheHttp5Client")
                ? Transport.probe(PrivateField.FEIGN_APACHE_CLIENT)
                : FeignTransport.probeDefault();
        return gap != null
                ? gap
                : Coverage.headerOnly(
                        "The starter cannot abort a call on its Feign transport",
                        "Use feign-hc5 or Feign's default transport");
    }

    @Override
    public Response execute(Request request, Request.Options options) throws IOException {
        AtomicReference<FeignRequest> last = new AtomicReference<>();
        ClientHttpRequestFactory factory = (uri, method) -> {
            FeignRequest fresh = new FeignRequest(request, uri, options, transport.open(request, uri, options));
            last.set(fresh);
            return fresh;
        };
        URI uri = parse(request.url());
        ClientHttpRequest bounded = new BoundedRequestFactory(factory, () -> outbound)
                .createRequest(uri, HttpMethod.valueOf(request.httpMethod().name()));
        request.headers().forEach((name, values) -> bounded.getHeaders().put(name, new ArrayList<>(values)));
        String service = balancedService(request, uri);
        if (service != null) {
            bounded.getAttributes().put(Outbound.SERVICE_ID, service);
        }
        try {
            ClientHttpResponse reply = bounded.execute();
            return withBodyOf(reply, Objects.requireNonNull(last.get()).response());
        } catch (ResourceAccessException notSent) {
            // Feign turns only these into its own exceptions.
            throw new IOException(notSent.getMessage(), notSent.getCause());
        }
    }

    /** A load balancer changes the request's address, and leaves the service id in its template. */
    private static @Nullable String balancedService(Request request, URI sent) {
        RequestTemplate template = request.requestTemplate();
        String declared = template == null ? request.url() : template.url();
        if (declared.equals(request.url())) {
            return null;
        }
        URI service = parse(declared);
        return Objects.equals(service.getAuthority(), sent.getAuthority()) ? null : service.getHost();
    }

    /** Feign's default transport takes characters that a {@link URI} does not. */
    private static URI parse(String url) {
        try {
            return URI.create(url);
        } catch (IllegalArgumentException unescaped) {
            return UriComponentsBuilder.fromUriString(url).build().toUri();
        }
    }

    private static Response withBodyOf(ClientHttpResponse reply, Response response) throws IOException {
        if (response.body() == null) {
            reply.close();
            return response;
        }
        if (reply instanceof FeignRequest.Reply) {
            // No limit applies.
            return response;
        }
        InputStream body = new FilterInputStream(reply.getBody()) {
            @Override
            public void close() throws IOException {
                // The stream comes first: closing only the reply would read all the rest, which Feign does not do.
                try (reply) {
                    super.close();
                }
            }
        };
        return response.toBuilder().body(body, response.body().length()).build();
    }

    @Override
    public String toString() {
        return client.toString();
    }
}
