package io.github.deadline.internal.client;

import static java.util.Objects.requireNonNull;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.instrument.ClientAdapter;
import io.github.deadline.internal.instrument.PrivateField;
import io.github.deadline.internal.outbound.Outbound;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestTemplate;

/** Instruments a {@link RestTemplate} in place. */
public final class RestTemplateAdapter implements ClientAdapter {

    /** The getter would return the factory with the interceptors on top. */
    private static final PrivateField FACTORY = new PrivateField("requestFactory");

    private final Supplier<@Nullable Outbound> outbound;

    /** {@code outbound} is asked for each call, and with null the call is left alone. */
    public RestTemplateAdapter(Supplier<@Nullable Outbound> outbound) {
        this.outbound = outbound;
    }

    @Override
    public boolean supports(Object client) {
        return client instanceof RestTemplate && FACTORY.read(client, ClientHttpRequestFactory.class) != null;
    }

    @Override
    public Object instrument(Object client) {
        ClientHttpRequestFactory factory = factoryOf(client);
        if (!BoundedRequestFactory.isBounded(factory)) {
            ((RestTemplate) client).setRequestFactory(keepingClass(factory));
        }
        return client;
    }

    @Override
    public Object restore(Object client) {
        ClientHttpRequestFactory factory = factoryOf(client);
        if (factory instanceof Bounded) {
            ((RestTemplate) client).setRequestFactory(BoundedRequestFactory.unbounded(factory));
        }
        return client;
    }

    @Override
    public Coverage coverage(Object instrumented) {
        return BoundedRequestFactory.coverage(factoryOf(instrumented));
    }

    private static ClientHttpRequestFactory factoryOf(Object template) {
        return requireNonNull(FACTORY.read(template, ClientHttpRequestFactory.class));
    }

    /** Applications cast {@code getRequestFactory()} to the class that they know it has, to set its timeouts. */
    private ClientHttpRequestFactory keepingClass(ClientHttpRequestFactory factory) {
        ClientHttpRequestFactory bounded = new BoundedRequestFactory(factory, outbound);
        Method create = ClassUtils.getMethod(factory.getClass(), "createRequest", URI.class, HttpMethod.class);
        if (!Transport.isKnown(factory)
                || Modifier.isFinal(factory.getClass().getModifiers() | create.getModifiers())) {
            return bounded;
        }
        MethodInterceptor creating = call -> call.getMethod().equals(create)
                ? bounded.createRequest((URI) call.getArguments()[0], (HttpMethod) call.getArguments()[1])
                : call.proceed();
        ProxyFactory proxy = new ProxyFactory(factory);
        proxy.setProxyTargetClass(true);
        proxy.addInterface(Bounded.class);
        proxy.addAdvice(creating);
        return (ClientHttpRequestFactory) proxy.getProxy(Bounded.class.getClassLoader());
    }
}
