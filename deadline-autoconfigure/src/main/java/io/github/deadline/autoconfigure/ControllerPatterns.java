package io.github.deadline.autoconfigure;

import io.github.deadline.internal.policy.inbound.HandlerPatterns;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.PathContainer;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.pattern.PathPattern;

/** The patterns of the application's controllers on either web stack, read when they are first needed. */
final class ControllerPatterns implements HandlerPatterns {

    private static final String MVC = "org.springframework.web.servlet.DispatcherServlet";
    private static final String WEBFLUX = "org.springframework.web.reactive.DispatcherHandler";

    private final Supplier<List<Mapping>> mappings;
    private final String servletPath;

    /** With no {@code methods}, it takes any. */
    private record Mapping(PathPattern pattern, Set<RequestMethod> methods) {

        boolean covers(@Nullable RequestMethod method) {
            return methods.isEmpty()
                    || methods.contains(method)
                    || (method == RequestMethod.HEAD && covers(RequestMethod.GET));
        }
    }

    ControllerPatterns(ApplicationContext context) {
        this.servletPath = StringUtils.trimTrailingCharacter(
                context.getEnvironment().getProperty("spring.mvc.servlet.path", ""), '/');
        this.mappings = SingletonSupplier.of(() -> Stream.concat(
                        isPresent(MVC, context) ? Mvc.mappings(context) : Stream.empty(),
                        isPresent(WEBFLUX, context) ? WebFlux.mappings(context) : Stream.empty())
                .sorted(Comparator.comparing(Mapping::pattern))
                .toList());
    }

    @Override
    public @Nullable String match(String method, String path) {
        if (!path.startsWith(servletPath)) {
            return null;
        }
        try {
            PathContainer segments = PathContainer.parsePath(path.substring(servletPath.length()));
            RequestMethod known = RequestMethod.resolve(method);
            return mappings.get().stream()
                    .filter(mapping -> mapping.covers(known) && mapping.pattern.matches(segments))
                    .map(mapping -> mapping.pattern.getPatternString())
                    .findFirst()
                    .orElse(null);
        } catch (IllegalArgumentException badEscape) {
            return null;
        }
    }

    private static boolean isPresent(String className, ApplicationContext context) {
        return ClassUtils.isPresent(className, context.getClassLoader());
    }

    private static final class Mvc {

        static Stream<Mapping> mappings(ApplicationContext context) {
            return context.getBeansOfType(RequestMappingHandlerMapping.class, false, false).values().stream()
                    .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                    .flatMap(info -> Stream.ofNullable(info.getPathPatternsCondition())
                            .flatMap(condition -> condition.getPatterns().stream())
                            .map(pattern -> new Mapping(
                                    pattern, info.getMethodsCondition().getMethods())));
        }
    }

    private static final class WebFlux {

        static Stream<Mapping> mappings(ApplicationContext context) {
            return context
                    .getBeansOfType(
                            org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping
                                    .class,
                            false,
                            false)
                    .values()
                    .stream()
                    .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                    .flatMap(info -> info.getPatternsCondition().getPatterns().stream()
                            .map(pattern -> new Mapping(
                                    pattern, info.getMethodsCondition().getMethods())));
        }
    }
}
