package io.github.deadline.internal.policy.inbound;

import io.github.deadline.DeadlineExceededException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;

/** Finds the application's {@code @ExceptionHandler} for the deadline exception itself, passing over catch-alls. */
public final class ExpiryHandlers {

    private static final int CACHED_TYPES = 512;

    private final Supplier<List<ControllerAdviceBean>> advices;
    private final ConcurrentLruCache<Class<?>, Optional<Method>> methods =
            new ConcurrentLruCache<>(CACHED_TYPES, ExpiryHandlers::declaredBy);

    public ExpiryHandlers(ApplicationContext context) {
        this.advices = SingletonSupplier.of(() -> ControllerAdviceBean.findAnnotatedBeans(context));
    }

    /** The controller's own method if it has one, or else that of the first advice that applies to {@code handler}. */
    public @Nullable HandlerMethod find(@Nullable Object handler) {
        Class<?> controllerType = null;
        if (handler instanceof HandlerMethod controller) {
            controllerType = controller.getBeanType();
            Optional<Method> own = methods.get(controllerType);
            if (own.isPresent()) {
                return new HandlerMethod(controller.createWithResolvedBean().getBean(), own.get());
            }
        }
        for (ControllerAdviceBean advice : advices.get()) {
            Class<?> type = advice.getBeanType();
            Optional<Method> method = type == null ? Optional.empty() : methods.get(type);
            if (method.isPresent() && advice.isApplicableToBeanType(controllerType)) {
                return new HandlerMethod(advice.resolveBean(), method.get());
            }
        }
        return null;
    }

    private static Optional<Method> declaredBy(Class<?> type) {
        ExceptionHandlerMethodResolver resolver = new ExceptionHandlerMethodResolver(type);

        return Optional.ofNullable(resolver.resolveMethodByExceptionType(DeadlineExceededException.class))
                .filter(method -> !method.equals(resolver.resolveMethodByExceptionType(RuntimeException.class)));
    }
}
