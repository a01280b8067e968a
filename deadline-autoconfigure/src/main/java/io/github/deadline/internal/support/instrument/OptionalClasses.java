package io.github.deadline.internal.support.instrument;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Finds the classes of libraries that an application may lack. */
public final class OptionalClasses {

    private static final ClassLoader LOADER = OptionalClasses.class.getClassLoader();

    private OptionalClasses() {}

    /** Null if the starter's own code could not link to it. */
    public static @Nullable Class<?> find(String name) {
        return ClassUtils.isPresent(name, LOADER) ? ClassUtils.resolveClassName(name, LOADER) : null;
    }
}
