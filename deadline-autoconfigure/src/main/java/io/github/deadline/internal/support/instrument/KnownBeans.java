package io.github.deadline.internal.support.instrument;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;

/** Remembers the connection factories that are beans, so that one which only a template holds can be told apart. */
public final class KnownBeans {

    private final Set<Object> beans = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    public void add(Object bean) {
        beans.add(bean);
    }

    /** Whether it is one of them, a proxy of one, or a test's mock. */
    public boolean accountFor(Object factory) {
        for (Object layer = factory; layer != null; layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (beans.contains(layer)) {
                return true;
            }
        }
        // Only beans are given a proxy that hides its target.
        return UntouchableBeans.include(factory) || (factory instanceof SpringProxy && !(factory instanceof Advised));
    }

    /** As {@code instanceof}, for a class that the application may not have. */
    public static boolean isA(Object bean, String className) {
        for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }
}
