package io.github.deadline.internal.support.instrument;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.aopalliance.aop.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.NativeDetector;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Proxies for objects whose classes the starter does not know. */
public final class BeanProxies {

    private BeanProxies() {}

    /** A stand-in of the same class where that can be subclassed, and with the same interfaces otherwise. */
    public static Object of(Object target, Advice advice, Class<?>... added) {
        ProxyFactory factory = new ProxyFactory(target);
        Arrays.stream(added).forEach(factory::addInterface);
        factory.setProxyTargetClass(isSubclassable(target));
        // Test databases find their own proxy by asking it for its target source.
        factory.setOpaque(target instanceof Advised && Proxy.isProxyClass(target.getClass()));
        factory.addAdvice(advice);
        return factory.getProxy(loaderFor(target.getClass()));
    }

    /** The thread's loader may see neither class, and under DevTools the starter's does not see the application's. */
    private static @Nullable ClassLoader loaderFor(Class<?> type) {
        ClassLoader own = type.getClassLoader();
        return own != null && ClassUtils.isVisible(BeanProxies.class, own) ? own : BeanProxies.class.getClassLoader();
    }

    /** Generates the class that {@link #of} will use for a {@code type} with such advice. Spring caches it. */
    public static Class<?> classFor(Class<?> type, Class<? extends Advice> advice, Class<?>... added) {
        ProxyFactory factory = new ProxyFactory(ClassUtils.getAllInterfacesForClass(type));
        Arrays.stream(added).forEach(factory::addInterface);
        factory.setTargetClass(type);
        factory.setProxyTargetClass(true);
        // The cache's key holds only the advice's class, so a blank instance will do.
        factory.addAdvice(new SpringObjenesis().newInstance(advice));
        return factory.getProxyClass(loaderFor(type));
    }

    /** Whether a stand-in can be injected wherever {@code bean} can. None can take the place of a test's mock. */
    public static boolean canReplace(Object bean) {
        return (!mayBeInjectedByClass(bean.getClass()) || isSubclassable(bean)) && !UntouchableBeans.include(bean);
    }

    /** As {@link #canReplace}, for a type that applications implement, and whose fields their tests read and set. */
    public static boolean canReplaceHandWritten(Object bean) {
        for (Class<?> type = bean.getClass(); type != null && !isSprings(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0 && !field.isSynthetic()) {
                    return false;
                }
            }
        }
        return canReplace(bean);
    }

    /** A stand-in's own fields are empty, which shows in its final methods and to reflection. */
    public static void copyFields(Object target, Object standIn) {
        ReflectionUtils.doWithFields(
                ClassUtils.getUserClass(target),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(standIn, field.get(target));
                },
                field -> !Modifier.isStatic(field.getModifiers()));
    }

    private static boolean mayBeInjectedByClass(Class<?> type) {
        boolean nameless =
                Proxy.isProxyClass(type) || type.isHidden() || type.isAnonymousClass() || type.isLocalClass();
        return !nameless
                && (isSprings(type)
                        ? Modifier.isPublic(type.getModifiers())
                        : !Modifier.isPrivate(type.getModifiers()));
    }

    private static boolean isSprings(Class<?> type) {
        return type.getName().startsWith("org.springframework.");
    }

    /** Whether {@link #of} would keep the class of {@code target}, for a caller that can do without. */
    public static boolean canSubclass(Object target) {
        return !NativeDetector.inNativeImage() && isSubclassable(target) && !UntouchableBeans.include(target);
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
