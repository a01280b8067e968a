package io.github.deadline.autoconfigure.aot;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Reaches classes that the application may lack, since a hint for one must never fail its build. */
record Libraries(@Nullable ClassLoader loader) {

    void ifPresent(String className, Consumer<Class<?>> action) {
        try {
            action.accept(ClassUtils.forName(className, loader));
        } catch (ClassNotFoundException | LinkageError absent) {
            // The starter cannot use it at run time either.
        }
    }
}
