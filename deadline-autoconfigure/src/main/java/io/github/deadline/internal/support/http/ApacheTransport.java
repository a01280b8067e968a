package io.github.deadline.internal.support.http;

import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.Interrupter;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.StreamingHttpOutputMessage.Body;
import org.springframework.http.client.ClientHttpRequest;

/** Apache HttpClient 5. Cancelling its request ends every wait but the sleep between its own retries. */
public final class ApacheTransport implements Transport {

    private static final Aborts ABORTS = new Aborts("apache-abort");

    private final HttpUriRequestBase request;
    private final @Nullable HttpClientContext context;
    private final Interrupter caller = new Interrupter();

    public ApacheTransport(HttpUriRequestBase request, @Nullable HttpClientContext context) {
        this.request = request;
        this.context = context;
    }

    static @Nullable Transport of(ClientHttpRequest springRequest) {
        HttpUriRequestBase request = PrivateField.APACHE_REQUEST.read(springRequest, HttpUriRequestBase.class);
        return request == null
                ? null
                : new ApacheTransport(
                        request, PrivateField.APACHE_CONTEXT.read(springRequest, HttpClientContext.class));
    }

    @Override
    public void prepare(Attempt attempt, HttpHeaders headers) {
        if (context == null) {
            Transport.super.prepare(attempt, headers);
        } else {
            new ApacheHeaders(attempt, context).addTo(request, headers);
        }
    }

    /** The upload is the application's code on the calling thread, where an interrupt would close its files. */
    @Override
    public Body upload(Body body) {
        return new Body() {
            @Override
            public void writeTo(OutputStream out) throws IOException {
                caller.leave();
                try {
                    body.writeTo(out);
                } finally {
                    caller.reenter();
                }
            }

            @Override
            public boolean repeatable() {
                return body.repeatable();
            }
        };
    }

    @Override
    public void abortRequest() {
        ABORTS.execute(() -> {
            // In this order: the pool loses a connection that it hands to a thread just interrupted.
            request.cancel();
            caller.interrupt();
        });
    }

    @Override
    public void requestEnded() {
        caller.leave();
    }

    @Override
    public void abortRead(InputStream body) {
        ABORTS.execute(request::cancel);
    }

    @Override
    public void discard(InputStream body) {
        request.cancel();
    }
}
