package io.github.deadline.internal.integration.mongodb;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** What the stand-ins for the driver's interfaces share. Several are made for each operation, so they are the JDK's. */
final class Proxies {

    private static final Object[] NONE = {};

    private Proxies() {}

    /** Answers the calls on a stand-in. */
    interface Handler extends InvocationHandler {

        @Nullable
        Object handle(Object proxy, Method method, Object[] arguments);

        @Override
        @SuppressWarnings("ReferenceEquality")
        default @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) {
            Object[] arguments = given == null ? NONE : given;
            if (ReflectionUtils.isEqualsMethod(method)) {
                return proxy == arguments[0];
            }
            return handle(proxy, method, arguments);
        }
    }

    static Object of(Object target, Handler handler, Class<?>... types) {
        return Proxy.newProxyInstance(target.getClass().getClassLoader(), types, handler);
    }

    static boolean isStandIn(Object object) {
        return Proxy.isProxyClass(object.getClass()) && Proxy.getInvocationHandler(object) instanceof Handler;
    }

    /** Calls the driver, which throws no checked exception. */
    static @Nullable Object call(Object target, Method method, Object[] arguments) {
        return ReflectionUtils.invokeMethod(method, target, arguments);
    }
}
