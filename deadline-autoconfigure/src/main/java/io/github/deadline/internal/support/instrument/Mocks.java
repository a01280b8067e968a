package io.github.deadline.internal.support.instrument;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Recognises Mockito's mocks and spies, which the starter leaves alone. A test can stub and verify only the very object
 * that Mockito made, and would see the starter's own calls on it as the application's.
 */
public final class Mocks {

    private static final @Nullable ClassLoader LOADER = Mocks.class.getClassLoader();

    /** Asking Mockito makes it attach an agent, which must not happen outside a test. */
    private static final boolean IN_TEST = ClassUtils.isPresent("org.mockito.Mockito", LOADER)
            && ClassUtils.isPresent("org.springframework.test.context.TestContext", LOADER);

    private Mocks() {}

    /** A spy has the class of the object that it copies, so only Mockito can tell. */
    public static boolean isMock(Object bean) {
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
