package io.github.deadline.autoconfigure;

import io.github.deadline.internal.support.instrument.Preloading;
import io.github.deadline.properties.DeadlineProperties;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ReflectionUtils;

/** Preloads the classes of the starter's beans, as soon as it is known which of them the application has. */
final class BeanPreloader implements BeanFactoryPostProcessor, PriorityOrdered {

    /** Ahead of the other post-processors, for a head start. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        // Binding the defaults loads the converters, and reads the settings' annotations.
        Preloading.start("settings", () -> new Binder().bindOrCreate("deadline", DeadlineProperties.class));
        List<Class<?>> types = new ArrayList<>();
        // Unlike the list of definitions, this leaves out those whose class cannot be told yet.
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.getType(name, false);
            if (type != null && isOwn(type)) {
                types.add(type);
            }
        }
        Preloading.start("beans", () -> preload(types));
    }

    /** Reflection loads and verifies a class, but runs no static initialiser, on which two threads could deadlock. */
    private static void preload(List<Class<?>> types) {
        Set<Class<?>> seen = new HashSet<>();
        for (Class<?> type : types) {
            loadFields(type, seen);
            // Spring looks at the methods of every bean.
            ReflectionUtils.getDeclaredMethods(type);
        }
    }

    private static void loadFields(Class<?> type, Set<Class<?>> seen) {
        if (isOwn(type) && seen.add(type)) {
            for (Field field : type.getDeclaredFields()) {
                loadFields(field.getType(), seen);
            }
        }
    }

    private static boolean isOwn(Class<?> type) {
        return type.getName().startsWith("io.github.deadline.internal.");
    }
}
