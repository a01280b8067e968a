package io.github.deadline.internal.support.http;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.SpringHeaders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.ResourceAccessException;

/** A request that carries the budget and ends with it. Its body streams, which an interceptor would prevent. */
final class BoundedRequest implements ClientHttpRequest, StreamingHttpOutputMessage {

    private final Outbound outbound;
    private final ClientHttpRequestFactory factory;
    private final ClientHttpRequest request;
    private final URI uri;
    private @Nullable Body body;
    private boolean bodyWrittenDirectly;

    BoundedRequest(Outbound outbound, ClientHttpRequestFactory factory, ClientHttpRequest request, URI uri) {
        this.outbound = outbound;
        this.factory = factory;
        this.request = request;
        this.uri = uri;
    }

    @Override
    public ClientHttpResponse execute() throws IOException {
        Call call = outbound.call(
                outbound.runtime().currentBudget(), getMethod().name(), uri, getHeaders()::getFirst, getAttributes());
        boolean repeatable = !bodyWrittenDirectly && (body == null || body.repeatable());
        return repeatable && call.offerRepeats() ? retried(call) : attempt(begin(call), request);
    }

    /** Sends the request for as long as the dependency's own retry asks. */
    private ClientHttpResponse retried(Call call) throws IOException {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        getHeaders().forEach((name, values) -> headers.put(name, new ArrayList<>(values)));
        ClientHttpRequest fresh = request;
        while (true) {
            Attempt attempt = begin(call);
            long millis;
            try {
                ClientHttpResponse response = attempt(attempt, fresh);
                millis = attempt.backOffMillis();
                if (millis == Attempt.NO_RETRY) {
                    return response;
                }
                response.close();
            } catch (IOException failure) {
                millis = Thread.currentThread().isInterrupted() ? Attempt.NO_RETRY : attempt.backOffMillis();
                if (millis == Attempt.NO_RETRY) {
                    throw failure;
                }
            }
            sleep(millis);
            fresh = factory.createRequest(uri, getMethod());
            fresh.getAttributes().putAll(getAttributes());
            HttpHeaders copy = fresh.getHeaders();
            headers.forEach((name, values) -> copy.put(name, new ArrayList<>(values)));
        }
    }

    private static void sleep(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting to retry");
        }
    }

    /** Sends {@code fresh}, which can be sent only once. */
    private ClientHttpResponse attempt(Attempt attempt, ClientHttpRequest fresh) throws IOException {
        try {
            Transport transport = Transport.of(fresh);
            return transport != null ? send(attempt, fresh, transport) : sendHeaderOnly(attempt, fresh);
        } catch (IOException | RuntimeException failure) {
            if (attempt.failed(failure) != null) {
                throw attempt.cutAsTimeout();
            }
            throw failure;
        } catch (Error fatal) {
            attempt.finished();
            throw fatal;
        }
    }

    private Attempt begin(Call call) throws IOException {
        try {
            return call.attemptInTurn();
        } catch (DeadlineExceededException expiry) {
            String message = "Did not send " + getMethod() + " request to "
                    + call.dependency().name() + ": " + expiry.getMessage();
            // Its constructor takes only an IOException as the cause.
            throw (ResourceAccessException) new ResourceAccessException(message).initCause(expiry);
        }
    }

    private ClientHttpResponse send(Attempt attempt, ClientHttpRequest fresh, Transport transport) throws IOException {
        boolean bounded = attempt.isBounded();
        transport.prepare(attempt, fresh.getHeaders());
        if (body != null) {
            setBody(fresh, transport.upload(body));
        }
        ClientHttpResponse response;
        try {
            attempt.step().onExpiry(transport::abortRequest);
            response = exchange(attempt, fresh);
        } finally {
            transport.requestEnded();
        }
        if (!bounded) {
            attempt.finished();
            return response;
        }
        return new BoundedResponse(response, attempt, transport);
    }

    private ClientHttpResponse sendHeaderOnly(Attempt attempt, ClientHttpRequest fresh) throws IOException {
        attempt.writeHeaders(new SpringHeaders(fresh.getHeaders()));
        if (body != null) {
            setBody(fresh, body);
        }
        ClientHttpResponse response = OuterCall.send(() -> exchange(attempt, fresh));
        attempt.finished();
        return response;
    }

    private static ClientHttpResponse exchange(Attempt attempt, ClientHttpRequest fresh) throws IOException {
        ClientHttpResponse response = fresh.execute();
        // After an upload, HttpURLConnection waits for the reply only when it is asked for the status.
        attempt.replied(
                response.getStatusCode().value(), name -> response.getHeaders().getFirst(name));
        return response;
    }

    private static void setBody(ClientHttpRequest fresh, Body body) throws IOException {
        if (fresh instanceof StreamingHttpOutputMessage streaming) {
            streaming.setBody(body);
        } else {
            body.writeTo(fresh.getBody());
        }
    }

    @Override
    public void setBody(Body body) {
        this.body = body;
    }

    @Override
    public OutputStream getBody() throws IOException {
        bodyWrittenDirectly = true;
        return request.getBody();
    }

    @Override
    public HttpMethod getMethod() {
        return request.getMethod();
    }

    @Override
    public URI getURI() {
        return request.getURI();
    }

    @Override
    public HttpHeaders getHeaders() {
        return request.getHeaders();
    }

    @Override
    public Map<String, Object> getAttributes() {
        return request.getAttributes();
    }
}
