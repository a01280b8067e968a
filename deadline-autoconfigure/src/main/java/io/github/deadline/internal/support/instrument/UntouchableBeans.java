package io.github.deadline.internal.support.instrument;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.util.ClassUtils;

/** Recognises the beans that the starter must neither call nor replace. */
public final class UntouchableBeans {

    private static final @Nullable ClassLoader LOADER = UntouchableBeans.class.getClassLoader();

    /** Asking Mockito makes it attach an agent, which must not happen outside a test. */
    private static final boolean IN_TEST = ClassUtils.isPresent("org.mockito.Mockito", LOADER)
            && ClassUtils.isPresent("org.springframework.test.context.TestContext", LOADER);

    private UntouchableBeans() {}

    /**
     * A scoped proxy fails outside its scope, and each of its targets is post-processed in its own right. A test can
     * stub and verify only the very object that Mockito made, and would take our calls on it for the application's.
     */
    public static boolean include(Object bean) {
        return bean instanceof ScopedObject || isMock(bean);
    }

    /** A spy has the class of the object that it copies, so only Mockito can tell. */
    private static boolean isMock(Object bean) {
        if (!IN_TEST) {
            return false;
        }
        try {
            Method details =
                    ClassUtils.forName("org.mockito.Mockito", LOADER).getMethod("mockingDetails", Object.class);
            return Boolean.TRUE.equals(
                    details.getReturnType().getMethod("isMock").invoke(details.invoke(null, bean)));
        } catch (ReflectiveOperationException | LinkageError unusable) {
            // Where Mockito cannot start, as in a native image, it has made nothing.
            return false;
        }
    }
}
