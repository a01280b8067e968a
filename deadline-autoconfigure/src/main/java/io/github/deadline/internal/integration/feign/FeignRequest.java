package io.github.deadline.internal.integration.feign;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import feign.Request;
import feign.Response;
import io.github.deadline.internal.support.http.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpResponse;

/** One sending of a Feign request. Only its headers can be changed. */
final class FeignRequest implements ClientHttpRequest, Transport.Source {

    private final Request request;
    private final URI uri;
    private final Request.Options options;
    private final FeignTransport.Link link;
    private final HttpHeaders headers = new HttpHeaders();
    private final Map<String, Object> attributes = new HashMap<>();
    private @Nullable Response response;

    FeignRequest(Request request, URI uri, Request.Options options, FeignTransport.Link link) {
        this.request = request;
        this.uri = uri;
        this.options = options;
        this.link = link;
    }

    @Override
    public @Nullable Transport transport() {
        return link.transport();
    }

    @Override
    public ClientHttpResponse execute() throws IOException {
        Map<String, Collection<String>> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.forEach(sent::put);
        Request stamped = Request.create(
                request.httpMethod(),
                request.url(),
                sent,
                request.body(),
                request.charset(),
                request.requestTemplate());
        Response received = link.client().execute(stamped, options);
        response = received;
        HttpHeaders replyHeaders = new HttpHeaders();
        received.headers().forEach((name, values) -> replyHeaders.put(name, new ArrayList<>(values)));
        return new Reply(received, replyHeaders);
    }

    /** What {@link #execute()} received. */
    Response response() {
        return requireNonNull(response);
    }

    @Override
    public OutputStream getBody() {
        throw new UnsupportedOperationException("Feign has already encoded the body");
    }

    @Override
    public HttpMethod getMethod() {
        return HttpMethod.valueOf(request.httpMethod().name());
    }

    @Override
    public URI getURI() {
        return uri;
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public Map<String, Object> getAttributes() {
        return attributes;
    }

    /** Feign's response as one of Spring's. */
    record Reply(Response response, HttpHeaders getHeaders) implements ClientHttpResponse {

        @Override
        public HttpStatusCode getStatusCode() {
            return HttpStatusCode.valueOf(response.status());
        }

        @Override
        public String getStatusText() {
            return requireNonNullElse(response.reason(), "");
        }

        @Override
        public InputStream getBody() throws IOException {
            return response.body() == null
                    ? InputStream.nullInputStream()
                    : response.body().asInputStream();
        }

        @Override
        public void close() {
            response.close();
        }
    }
}
