package io.github.deadline.internal.integration.annotation;

import io.github.deadline.DeadlineScope;
import io.github.deadline.WithDeadline;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.work.Job;
import io.github.deadline.internal.support.reactive.ReactiveScopes;
import io.github.deadline.internal.time.Nanos;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Opens the scope of a {@link WithDeadline} method. */
final class WithDeadlineInterceptor implements MethodInterceptor {

    private static final boolean REACTOR_PRESENT =
            ClassUtils.isPresent("reactor.core.publisher.Mono", WithDeadlineInterceptor.class.getClassLoader());

    private final Map<MethodClassKey, Declared> methods = new ConcurrentHashMap<>();
    private final Supplier<BudgetRuntime> runtime;
    private final Function<Method, Duration> budgetOf;

    WithDeadlineInterceptor(Supplier<BudgetRuntime> runtime, Function<Method, Duration> budgetOf) {
        this.runtime = runtime;
        this.budgetOf = budgetOf;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Declared declared = declaredBy(invocation);
        Job job = declared.job();
        long nanos = declared.nanos();
        Budget outer = ThreadScope.current();
        Object result;
        try (DeadlineScope scope =
                ThreadScope.open(outer != null ? outer.within(nanos) : job.begin(runtime.get(), nanos))) {
            result = invocation.proceed();
        }
        return REACTOR_PRESENT
                ? Reactive.scope(result, () -> job.begin(runtime.get(), Nanos.UNLIMITED), nanos)
                : result;
    }

    private Declared declaredBy(MethodInvocation invocation) {
        Class<?> type = AopUtils.getTargetClass(Objects.requireNonNull(invocation.getThis()));
        return methods.computeIfAbsent(new MethodClassKey(invocation.getMethod(), type), key -> {
            Method specific = AopUtils.getMostSpecificMethod(invocation.getMethod(), type);
            // The annotation of a generated implementation, such as a repository, is on its interface alone.
            Method method = AnnotatedElementUtils.hasAnnotation(specific, WithDeadline.class)
                    ? specific
                    : invocation.getMethod();
            return new Declared(
                    new Job(method.getDeclaringClass().getSimpleName() + "." + method.getName()),
                    Nanos.of(budgetOf.apply(method)));
        });
    }

    private record Declared(Job job, long nanos) {}

    /** A class of its own, so that it loads only where Reactor does. */
    private static final class Reactive {

        static @Nullable Object scope(@Nullable Object result, Supplier<Budget> job, long nanos) {
            if (result instanceof Mono<?> mono) {
                return ReactiveScopes.within(mono, job, nanos);
            }
            return result instanceof Flux<?> flux ? ReactiveScopes.within(flux, job, nanos) : result;
        }
    }
}
