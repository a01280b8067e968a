package io.github.deadline.internal.client;

import static java.util.Objects.requireNonNull;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.outbound.Outbound;
import io.github.deadline.internal.outbound.Replies;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClientResponseException;

/**
 * Bounds the requests of the application's factory, which stays as it is, with its TLS, proxy and pool settings. Where
 * that factory buffers or intercepts, the bound goes beneath, next to the transport.
 */
final class BoundedRequestFactory extends AbstractClientHttpRequestFactoryWrapper implements Bounded {

    /** Protected, but the one way to run a wrapper's own logic over another factory than the one that it holds. */
    private static final Method CREATE_OVER = requireNonNull(ReflectionUtils.findMethod(
            AbstractClientHttpRequestFactoryWrapper.class,
            "createRequest",
            URI.class,
            HttpMethod.class,
            ClientHttpRequestFactory.class));

    static {
        ReflectionUtils.makeAccessible(CREATE_OVER);
        Expiries.recognise(
                failure -> failure instanceof RestClientResponseException reply && reply.getResponseHeaders() != null
                        ? Replies.expiry(reply.getStatusCode().value(), reply.getResponseHeaders()::getFirst)
                        : null);
    }

    private final Supplier<@Nullable Outbound> outbound;
    private final @Nullable BoundedRequestFactory beneath;

    BoundedRequestFactory(ClientHttpRequestFactory factory, Supplier<@Nullable Outbound> outbound) {
        super(factory);
        this.outbound = outbound;
        this.beneath = factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                ? new BoundedRequestFactory(wrapper.getDelegate(), outbound)
                : null;
    }

    static boolean isBounded(ClientHttpRequestFactory factory) {
        return factory instanceof Bounded
                || (factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                        && isBounded(wrapper.getDelegate()));
    }

    /** The application's own factory, if {@code factory} stands in for it. */
    static ClientHttpRequestFactory unbounded(ClientHttpRequestFactory factory) {
        if (factory instanceof BoundedRequestFactory bounded) {
            return bounded.getDelegate();
        }
        return factory instanceof Bounded
                        && AopProxyUtils.getSingletonTarget(factory) instanceof ClientHttpRequestFactory own
                ? own
                : factory;
    }

    static Coverage coverage(ClientHttpRequestFactory factory) {
        if (factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper) {
            return coverage(wrapper.getDelegate());
        }
        return Transport.isKnown(factory)
                ? Coverage.enforced(Coverage.Kind.CLIENT)
                : Coverage.headerOnly(
                        "Its request factory is not one of Spring's, so the starter may be unable to abort a call",
                        "Use the factory for the JDK, Apache, Jetty, Reactor Netty or HttpURLConnection");
    }

    @Override
    protected ClientHttpRequest createRequest(URI uri, HttpMethod method, ClientHttpRequestFactory factory)
            throws IOException {
        if (beneath != null) {
            return createOver(factory, beneath, uri, method);
        }
        ClientHttpRequest request = factory.createRequest(uri, method);
        Outbound policy = outbound.get();
        return policy == null || request instanceof BoundedRequest
                ? request
                : new BoundedRequest(policy, factory, request, uri);
    }

    private static ClientHttpRequest createOver(
            ClientHttpRequestFactory wrapper, ClientHttpRequestFactory delegate, URI uri, HttpMethod method)
            throws IOException {
        try {
            return (ClientHttpRequest) CREATE_OVER.invoke(wrapper, uri, method, delegate);
        } catch (InvocationTargetException | IllegalAccessException failure) {
            if (failure.getCause() instanceof IOException cause) {
                throw cause;
            }
            ReflectionUtils.handleReflectionException(failure);
            throw new IllegalStateException(failure);
        }
    }
}
