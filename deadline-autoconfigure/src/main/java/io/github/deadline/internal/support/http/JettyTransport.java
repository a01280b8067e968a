package io.github.deadline.internal.support.http;

import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import org.eclipse.jetty.client.Request;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequest;

/** Jetty's client. An interrupt would leave its socket open; aborting its request ends every wait. */
final class JettyTransport implements Transport {

    /** An abort calls the request's listeners, which may be the application's. */
    private static final Aborts ABORTS = new Aborts("jetty-abort");

    private final Request request;

    private JettyTransport(Request request) {
        this.request = request;
    }

    static @Nullable Transport of(ClientHttpRequest springRequest) {
        Request request = PrivateField.JETTY_REQUEST.read(springRequest, Request.class);
        return request == null ? null : new JettyTransport(request);
    }

    @Override
    public void prepare(Attempt attempt, HttpHeaders headers) {
        // Only then has it got a connection, which may take a while.
        request.onRequestBegin(begun -> begun.headers(fields -> attempt.writeHeaders((name, value) -> {
            fields.remove(name);
            if (value != null) {
                fields.add(name, value);
            }
        })));
    }

    @Override
    public void abortRequest() {
        ABORTS.execute(this::abort);
    }

    private void abort() {
        var unused = request.abort(new CancellationException("The budget ran out"));
    }

    @Override
    public void discard(InputStream body) {
        abort();
        Transport.closeQuietly(body);
    }
}
