package io.github.deadline.internal.support.http;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.SpringHeaders;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.concurrent.Executor;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.util.ClassUtils;

/** How one HTTP library is made to give up one request and close its socket. Each needs something different. */
public interface Transport {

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
    private static boolean isKnown(ClientHttpRequestFactory factory) {
        return factory instanceof JdkClientHttpRequestFactory
                || factory instanceof ReactorClientHttpRequestFactory
                || factory instanceof HttpComponentsClientHttpRequestFactory
                || factory instanceof JettyClientHttpRequestFactory
                || factory instanceof SimpleClientHttpRequestFactory;
    }

    /** The gap that a transport has without one of the members through which it is aborted, or null. */
    static @Nullable Coverage probe(PrivateField... needed) {
        return PrivateField.probe(Coverage.Kind.CLIENT, Coverage.Level.HEADER_ONLY, "a call cannot be aborted", needed);
    }

    /** How far the requests of {@code factory} can be ended. Making one to see would run the application's code. */
    static Coverage coverage(ClientHttpRequestFactory factory) {
        if (!isKnown(factory)) {
            return Coverage.headerOnly(
                    "Its request factory is not one of Spring's, so the starter may be unable to abort a call",
                    "Use the factory for the JDK, Apache, Jetty, Reactor Netty or HttpURLConnection");
        }
        boolean apache = factory instanceof HttpComponentsClientHttpRequestFactory;
        PrivateField handle = apache
                ? PrivateField.APACHE_REQUEST
                : factory instanceof JettyClientHttpRequestFactory
                        ? PrivateField.JETTY_REQUEST
                        : factory instanceof SimpleClientHttpRequestFactory ? PrivateField.URL_CONNECTION : null;
        Coverage gap = handle == null ? null : probe(handle);
        if (gap != null) {
            return gap;
        }
        if (apache && !PrivateField.APACHE_CONTEXT.exists()) {
            return PrivateField.APACHE_CONTEXT.gap(
                    Coverage.Kind.CLIENT,
                    Coverage.Level.PARTIAL,
                    "Apache's own retries and redirects carry the first attempt's headers");
        }
        Method create =
                ClassUtils.getMethod(ClassUtils.getUserClass(factory), "createRequest", URI.class, HttpMethod.class);
        return create.getDeclaringClass().getPackageName().equals(ClientHttpRequest.class.getPackageName())
                ? Coverage.enforced(Coverage.Kind.CLIENT)
                : Coverage.partial(
                        Coverage.Kind.CLIENT,
                        "Its request factory overrides createRequest, and a decorated request cannot be aborted",
                        "Use an interceptor, or extend AbstractClientHttpRequestFactoryWrapper");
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
