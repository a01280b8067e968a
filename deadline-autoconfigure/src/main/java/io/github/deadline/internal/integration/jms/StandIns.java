package io.github.deadline.internal.integration.jms;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.spi.Integration;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.Session;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Follows one connection factory's connections to their sessions, where {@link SessionWaits} takes over. */
final class StandIns {

    private final Integration jms;
    private final String beanName;
    private final Map<Class<?>, Boolean> replaceable = new ConcurrentHashMap<>();

    private final AtomicBoolean reported = new AtomicBoolean();

    StandIns(Integration jms, String beanName) {
        this.jms = jms;
        this.beanName = beanName;
    }

    /** What to hand out for the {@code result} of a factory's or a connection's method. */
    @Nullable
    Object follow(Method method, @Nullable Object[] arguments, @Nullable Object result) {
        if (!method.getName().startsWith("create")) {
            return result;
        }
        Object standIn = result;
        if (result instanceof Connection) {
            standIn = of(result, call -> follow(call.method(), call.arguments(), call.proceed()));
        } else if (result instanceof Session || result instanceof JMSContext) {
            standIn = of(result, new SessionWaits(jms, this, asksForTransaction(arguments)));
        }
        if (standIn == null && result != null && !reported.getAndSet(true)) {
            reportGap(result);
        }
        return standIn != null ? standIn : result;
    }

    /** The application may cast an object to its provider's class, so a stand-in has that class or there is none. */
    @Nullable
    Object of(Object target, LightProxies.Interceptor interceptor) {
        Class<?> type = target.getClass();
        if (!Modifier.isPublic(type.getModifiers()) || Proxy.isProxyClass(type)) {
            return LightProxies.ofInterfaces(target, interceptor);
        }
        return replaceable.computeIfAbsent(type, unused -> BeanProxies.canReplace(target))
                ? LightProxies.ofClass(target, interceptor)
                : null;
    }

    void reportGap(Object unwrapped) {
        jms.reportGap(
                beanName,
                unwrapped.getClass().getName() + " is final or has a final method",
                "Make a CachingConnectionFactory around it the only bean");
    }

    /** An XA session takes no arguments. Its commit is not seen, so its messages count when they are sent. */
    private static boolean asksForTransaction(@Nullable Object[] arguments) {
        if (arguments.length == 0) {
            return false;
        }
        return arguments[0] instanceof Boolean transacted
                ? transacted
                : Integer.valueOf(Session.SESSION_TRANSACTED).equals(arguments[arguments.length - 1]);
    }
}
