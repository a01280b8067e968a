package io.github.deadline.internal.integration.client;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.http.Bounded;
import io.github.deadline.internal.support.http.BoundedRequestFactory;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.ClientAdapter;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestTemplate;

/** Instruments a {@link RestTemplate} in place. */
public final class RestTemplateAdapter implements ClientAdapter {

    private final Supplier<@Nullable Outbound> outbound;

    /** {@code outbound} is asked for each call, and with null the call is left alone. */
    public RestTemplateAdapter(Supplier<@Nullable Outbound> outbound) {
        this.outbound = outbound;
    }

    @Override
    public boolean supports(Object client) {
        return client instanceof RestTemplate template
                && !AopUtils.isAopProxy(client)
                && !UntouchableBeans.include(client)
                && template.getRequestFactory() != null;
    }

    @Override
    public Object instrument(Object client) {
        ClientHttpRequestFactory factory = factoryOf(client);
        if (!hasOwnGetter(client) && !BoundedRequestFactory.isBounded(factory)) {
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
        return hasOwnGetter(instrumented)
                ? Coverage.notCovered(
                        Coverage.Kind.CLIENT,
                        "It overrides getRequestFactory(), which hides the factory that it holds",
                        "Give it that factory through setRequestFactory")
                : BoundedRequestFactory.coverage(factoryOf(instrumented));
    }

    private static boolean hasOwnGetter(Object template) {
        return !ClassUtils.getMethod(template.getClass(), "getRequestFactory")
                .getDeclaringClass()
                .isAssignableFrom(RestTemplate.class);
    }

    /** The getter puts the template's interceptors on top of its factory, and since Spring 7 its buffering too. */
    private static ClientHttpRequestFactory factoryOf(Object client) {
        RestTemplate template = (RestTemplate) client;
        ClientHttpRequestFactory factory = template.getRequestFactory();
        if (hasOwnGetter(template)) {
            return factory;
        }
        boolean intercepted = !template.getInterceptors().isEmpty();
        if (intercepted && factory instanceof InterceptingClientHttpRequestFactory intercepting) {
            factory = intercepting.getDelegate();
        }
        if (Buffering.GETTER != null
                && ReflectionUtils.invokeMethod(Buffering.GETTER, template) != null
                && factory instanceof BufferingClientHttpRequestFactory buffering) {
            factory = buffering.getDelegate();
        }
        if (intercepted) {
            // This drops what the getter has cached, which would ignore later settings.
            template.setRequestFactory(factory);
        }
        return factory;
    }

    /** Applications cast {@code getRequestFactory()} to the class that they know it has, to set its timeouts. */
    private ClientHttpRequestFactory keepingClass(ClientHttpRequestFactory factory) {
        ClientHttpRequestFactory bounded = new BoundedRequestFactory(factory, outbound);
        if (!BeanProxies.canSubclass(factory)) {
            return bounded;
        }
        Method create =
                ClassUtils.getMethod(ClassUtils.getUserClass(factory), "createRequest", URI.class, HttpMethod.class);
        MethodInterceptor creating = call -> call.getMethod().equals(create)
                ? bounded.createRequest((URI) call.getArguments()[0], (HttpMethod) call.getArguments()[1])
                : call.proceed();
        return (ClientHttpRequestFactory) BeanProxies.of(factory, creating, Bounded.class);
    }

    /** A class of its own, since the look-up loads much that an application with no template never needs. */
    private static final class Buffering {

        /** Public, and new in Spring 7. */
        static final @Nullable Method GETTER =
                ClassUtils.getMethodIfAvailable(RestTemplate.class, "getBufferingPredicate");
    }
}
