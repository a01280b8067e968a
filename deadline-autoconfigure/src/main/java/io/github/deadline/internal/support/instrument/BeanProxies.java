package io.github.deadline.internal.support.instrument;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.aopalliance.aop.Advice;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;

/** Proxies for objects whose classes the starter does not know. */
public final class BeanProxies {

    private BeanProxies() {}

    /** A stand-in of the same class where that can be subclassed, and with the same interfaces otherwise. */
    public static Object of(Object target, Advice advice) {
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(isSubclassable(target));
        factory.addAdvice(advice);
        return factory.getProxy();
    }

    /** Generates the class that {@link #of} will use for a {@code type} with such advice. Spring caches it. */
    public static Class<?> classFor(Class<?> type, Class<? extends Advice> advice) {
        ProxyFactory factory = new ProxyFactory(ClassUtils.getAllInterfacesForClass(type));
        factory.setTargetClass(type);
        factory.setProxyTargetClass(true);
        // The cache's key holds only the advice's class, so a blank instance will do.
        factory.addAdvice(new SpringObjenesis().newInstance(advice));
        return factory.getProxyClass(null);
    }

    /** Whether a stand-in can be injected wherever {@code bean} can. None can take the place of a test's mock. */
    public static boolean canReplace(Object bean) {
        Class<?> type = bean.getClass();
        boolean injectedByClass = Modifier.isPublic(type.getModifiers()) && !Proxy.isProxyClass(type);
        return (!injectedByClass || isSubclassable(bean)) && !Mocks.isMock(bean);
    }

    /** A final method would run on the stand-in's empty fields. */
    private static boolean isSubclassable(Object target) {
        Class<?> type = ClassUtils.getUserClass(target);
        return !Modifier.isFinal(type.getModifiers())
                && Arrays.stream(type.getDeclaredConstructors()).anyMatch(c -> !Modifier.isPrivate(c.getModifiers()))
                && Arrays.stream(type.getMethods())
                        .filter(method -> method.getDeclaringClass() != Object.class)
                        .mapToInt(method -> method.getModifiers())
                        .noneMatch(modifiers -> Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers));
    }
}
