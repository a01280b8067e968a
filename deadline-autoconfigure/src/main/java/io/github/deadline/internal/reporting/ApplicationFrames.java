package io.github.deadline.internal.reporting;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.web.method.HandlerMethod;

/** Finds the line of the application's own code that waited. */
public final class ApplicationFrames {

    private static final String STARTER = "io.github.deadline.internal.";

    private final List<String> prefixes;

    ApplicationFrames(List<String> packages) {
        this.prefixes = packages.stream().map(name -> name + ".").toList();
    }

    /** The application's code is that in the packages which Boot scans. */
    public static ApplicationFrames of(BeanFactory beans) {
        return new ApplicationFrames(
                AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of());
    }

    /** The innermost such frame of {@code site}. A reactive wait has none, and is put down to the {@code handler}. */
    @Nullable
    String find(@Nullable Throwable site, @Nullable Object handler) {
        StackTraceElement[] stack = site == null ? new StackTraceElement[0] : site.getStackTrace();
        for (StackTraceElement frame : stack) {
            if (isApplications(frame.getClassName())) {
                return frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")";
            }
        }
        return handler == null ? null : Handlers.nameOf(handler);
    }

    private boolean isApplications(String type) {
        boolean generated = type.contains("$$") || type.contains("$Proxy");
        return !generated
                && prefixes.stream()
                        .anyMatch(prefix ->
                                type.startsWith(prefix) && (!type.startsWith(STARTER) || prefix.startsWith(STARTER)));
    }

    /** A class of its own, so that it loads only where spring-web does. */
    private static final class Handlers {

        static @Nullable String nameOf(Object handler) {
            return handler instanceof HandlerMethod method
                    ? method.getBeanType().getName() + "." + method.getMethod().getName()
                    : null;
        }
    }
}
