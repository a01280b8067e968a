package io.github.deadline.internal.support.instrument;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A client builder that instruments what it builds, so that nothing set on it later can displace the starter. It is a
 * dynamic proxy because the builders' methods differ between Spring versions.
 */
public final class BuilderProxy<B> implements InvocationHandler {

    private final Class<B> type;
    private final B target;
    private final UnaryOperator<Object> instrument;

    private BuilderProxy(Class<B> type, B target, UnaryOperator<Object> instrument) {
        this.type = type;
        this.target = target;
        this.instrument = instrument;
    }

    /** A view of {@code builder} whose {@code build()} passes each client through {@code instrument}. */
    public static <B> B of(Class<B> type, B builder, UnaryOperator<Object> instrument) {
        if (!target(builder).equals(builder)) {
            return builder;
        }
        InvocationHandler handler = new BuilderProxy<>(type, builder, instrument);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** The builder behind {@code candidate} if that is such a view, and otherwise {@code candidate}. */
    public static Object target(Object candidate) {
        return Proxy.isProxyClass(candidate.getClass())
                        && Proxy.getInvocationHandler(candidate) instanceof BuilderProxy<?> handler
                ? handler.target
                : candidate;
    }

    @Override
    @SuppressWarnings("unchecked") // A builder's apply() takes a consumer of that builder.
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null && method.getName().equals("equals")) {
            return arguments[0] != null && target.equals(target(arguments[0]));
        }
        if (arguments != null && method.getName().equals("apply")) {
            ((Consumer<Object>) arguments[0]).accept(proxy);
            return proxy;
        }
        Object result;
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getTargetException();
        }
        if (method.getName().equals("build")) {
            return instrument.apply(result);
        }
        if (method.getName().equals("clone")) {
            return of(type, type.cast(result), instrument);
        }
        return target.equals(result) ? proxy : result;
    }
}
