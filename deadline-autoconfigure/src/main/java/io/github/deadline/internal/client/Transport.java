package io.github.deadline.internal.client;

import io.github.deadline.internal.instrument.Aborts;
import io.github.deadline.internal.instrument.SpringHeaders;
import io.github.deadline.internal.outbound.Attempt;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Executor;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;

/** How one HTTP library is made to give up one request and close its socket. Each needs something different. */
interface Transport {

    /** Closing a body runs the library's code and any hooks that the application gave it. */
    Executor CLOSES = new Aborts("http-close");

    /** A request of the starter's own making, which knows what carries it. */
    interface Source {

        @Nullable
        Transport transport();
    }

    /** Null where the library is not known. Call it on the thread that will send {@code request}. */
    static @Nullable Transport of(ClientHttpRequest request) {
        return switch (request.getClass().getName()) {
            case "org.springframework.http.client.JdkClientHttpRequest",
                    "org.springframework.http.client.ReactorClientHttpRequest" -> new InterruptibleTransport();
            case "org.springframework.http.client.HttpComponentsClientHttpRequest" -> ApacheTransport.of(request);
            case "org.springframework.http.client.JettyClientHttpRequest" -> JettyTransport.of(request);
            case "org.springframework.http.client.SimpleClientHttpRequest" -> UrlConnectionTransport.of(request);
            default -> request instanceof Source source ? source.transport() : null;
        };
    }

    /** Whether {@link #of} knows the requests of {@code factory}. */
    static boolean isKnown(ClientHttpRequestFactory factory) {
        return factory instanceof JdkClientHttpRequestFactory
                || factory instanceof ReactorClientHttpRequestFactory
                || factory instanceof HttpComponentsClientHttpRequestFactory
                || factory instanceof JettyClientHttpRequestFactory
                || factory instanceof SimpleClientHttpRequestFactory;
    }

    /** Readies the request to be sent, with the attempt's headers. */
    default void prepare(Attempt attempt, HttpHeaders headers) {
        attempt.writeHeaders(new SpringHeaders(headers));
    }

    /** The application's upload, as it is to be run. */
    default StreamingHttpOutputMessage.Body upload(StreamingHttpOutputMessage.Body body) {
        return body;
    }

    /** Ends the wait for the reply's headers. It runs on the timer's thread, and must not block. */
    void abortRequest();

    /** That wait is over, either way. */
    default void requestEnded() {}

    /** Ends a read of {@code body} on another thread. It runs on the timer's thread, and must not block. */
    default void abortRead(InputStream body) {
        CLOSES.execute(() -> discard(body));
    }

    /** Closes the connection without reading the rest of {@code body}. Safe to repeat. */
    default void discard(InputStream body) {
        closeQuietly(body);
    }

    /** The reply's body, as it is to be read. */
    default InputStream download(InputStream body) {
        return body;
    }

    /** Whether closing the response reads the rest of its body in a way that {@link #abortRead} cannot end. */
    default boolean drainsOutOfReach() {
        return false;
    }

    static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException failure) {
            LogFactory.getLog(Transport.class).debug("Could not close the body of a call that was cut", failure);
        }
    }
}
