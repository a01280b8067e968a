package io.github.deadline.internal.integration.resilience4j;

import io.github.resilience4j.core.Registry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * A registry that hands out bound instances, which covers annotations and injected registries alike.
 */
final class RegistryView<E> implements InvocationHandler {

    private final Registry<E, ?> registry;
    private final Class<E> type;
    private final UnaryOperator<E> binder;

    private RegistryView(Registry<E, ?> registry, Class<E> type, UnaryOperator<E> binder) {
        this.registry = registry;
        this.type = type;
        this.binder = binder;
    }

    static <E> Object of(Registry<E, ?> registry, Class<E> type, UnaryOperator<E> binder) {
        RegistryView<E> view = new RegistryView<>(registry, type, binder);
        Class<?>[] interfaces = ObjectUtils.addObjectToArray(ClassUtils.getAllInterfaces(registry), Bound.class);
        return Proxy.newProxyInstance(ClassUtils.getDefaultClassLoader(), interfaces, view);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (AopUtils.isEqualsMethod(method)) {
            return proxy == arguments[0];
        }
        Object result = AopUtils.invokeJoinpointUsingReflection(registry, method, arguments);
        if (method.getName().equals("find")) {
            return ((Optional<?>) result).map(this::bound);
        }
        return type.isInstance(result) ? bound(result) : result;
    }

    private Object bound(Object entry) {
        return entry instanceof Bound ? entry : binder.apply(type.cast(entry));
    }
}
