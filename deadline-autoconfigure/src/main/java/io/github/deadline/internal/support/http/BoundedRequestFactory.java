package io.github.deadline.internal.support.http;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.PrivateField;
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

/**
 * Bounds the requests of the application's factory, which stays as it is, with its TLS, proxy and pool settings. Where
 * that factory buffers or intercepts, the bound goes beneath, next to the transport.
 */
public final class BoundedRequestFactory extends AbstractClientHttpRequestFactoryWrapper implements Bounded {

    /** Protected, but the one way to run a wrapper's own logic over another factory than the one that it holds. */
    private static final PrivateField CREATE_OVER = PrivateField.WRAPPER_CREATE_REQUEST;

    private final Supplier<@Nullable Outbound> outbound;
    private final @Nullable BoundedRequestFactory beneath;
    private final @Nullable Method createOver;

    public BoundedRequestFactory(ClientHttpRequestFactory factory, Supplier<@Nullable Outbound> outbound) {
        super(factory);
        this.outbound = outbound;
        this.createOver = factory instanceof AbstractClientHttpRequestFactoryWrapper
                ? (Method) CREATE_OVER.in(factory.getClass())
                : null;
        this.beneath = createOver != null && factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                ? new BoundedRequestFactory(wrapper.getDelegate(), outbound)
                : null;
    }

    public static boolean isBounded(ClientHttpRequestFactory factory) {
        return factory instanceof Bounded
                || (factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                        && isBounded(wrapper.getDelegate()));
    }

    /** The application's own factory, if {@code factory} stands in for it. */
    public static ClientHttpRequestFactory unbounded(ClientHttpRequestFactory factory) {
        if (factory instanceof BoundedRequestFactory bounded) {
            return bounded.getDelegate();
        }
        return factory instanceof Bounded
                        && AopProxyUtils.getSingletonTarget(factory) instanceof ClientHttpRequestFactory own
                ? own
                : factory;
    }

    public static Coverage coverage(ClientHttpRequestFactory factory) {
        if (factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper) {
            Coverage gap = wrapper instanceof Bounded ? null : Transport.probe(CREATE_OVER);
            return gap != null ? gap : coverage(wrapper.getDelegate());
        }
        return Transport.coverage(factory);
    }

    @Override
    protected ClientHttpRequest createRequest(URI uri, HttpMethod method, ClientHttpRequestFactory factory)
            throws IOException {
        if (createOver != null && beneath != null) {
            return createOver(createOver, factory, beneath, uri, method);
        }
        ClientHttpRequest request = factory.createRequest(uri, method);
        Outbound policy = outbound.get();
        return policy == null || request instanceof BoundedRequest
                ? request
                : new BoundedRequest(policy, factory, request, uri);
    }

    private static ClientHttpRequest createOver(
            Method create,
            ClientHttpRequestFactory wrapper,
            ClientHttpRequestFactory delegate,
            URI uri,
            HttpMethod method)
            throws IOException {
        try {
            return (ClientHttpRequest) create.invoke(wrapper, uri, method, delegate);
        } catch (InvocationTargetException | IllegalAccessException failure) {
            if (failure.getCause() instanceof IOException cause) {
                throw cause;
            }
            ReflectionUtils.handleReflectionException(failure);
            throw new IllegalStateException(failure);
        }
    }
}
