package io.github.deadline.internal.integration.annotation;

import io.github.deadline.WithDeadline;
import io.github.deadline.internal.budget.BudgetRuntime;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Proxies the beans that use {@link WithDeadline}, and stops start-up where an annotation could have no effect. */
public final class WithDeadlinePostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor {

    private static final long serialVersionUID = 1L;

    private final transient Environment environment;

    public WithDeadlinePostProcessor(Environment environment, Supplier<BudgetRuntime> runtime) {
        this.environment = environment;
        this.advisor = new DefaultPointcutAdvisor(
                new AnnotationMatchingPointcut(null, WithDeadline.class, true),
                new WithDeadlineInterceptor(runtime, this::budgetOf));
        setProxyTargetClass(environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true));
        // Outside @Transactional and @Retry, so that their waits count against the budget.
        setBeforeExistingAdvisors(true);
        // Ahead of the processors of @Async, @Scheduled and listeners, which then call the proxy on their own threads.
        setOrder(LOWEST_PRECEDENCE - 100);
    }

    @Override
    protected boolean isEligible(Class<?> targetClass) {
        if (!declaresAnnotation(targetClass) || !super.isEligible(targetClass)) {
            return false;
        }
        ReflectionUtils.doWithMethods(
                targetClass,
                this::budgetOf,
                method -> !method.isSynthetic() && AnnotatedElementUtils.hasAnnotation(method, WithDeadline.class));
        return true;
    }

    /** Every bean is asked. This looks at each method once, where the pointcut searches the hierarchy for each. */
    private static boolean declaresAnnotation(@Nullable Class<?> type) {
        if (type == null || !AnnotationUtils.isCandidateClass(type, WithDeadline.class)) {
            return false;
        }
        for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
            if (method.getDeclaredAnnotations().length > 0
                    && AnnotatedElementUtils.isAnnotated(method, WithDeadline.class)) {
                return true;
            }
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (declaresAnnotation(implemented)) {
                return true;
            }
        }
        return declaresAnnotation(type.getSuperclass());
    }

    private Duration budgetOf(Method method) {
        if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) != 0
                || (isProxyTargetClass() && Modifier.isFinal(method.getModifiers()))) {
            throw invalid(method, "a proxy cannot intercept a private, static or final method", null);
        }
        String value = Objects.requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, WithDeadline.class))
                .value();
        Duration budget;
        try {
            budget = DurationStyle.detectAndParse(
                    environment.resolveRequiredPlaceholders(value).strip());
        } catch (IllegalArgumentException failure) {
            throw invalid(method, "'" + value + "' is not a duration such as 500ms", failure);
        }
        if (budget.isNegative() || budget.isZero()) {
            throw invalid(method, "the budget must be longer than 0, but is '" + value + "'", null);
        }
        return budget;
    }

    private static IllegalStateException invalid(Method method, String problem, @Nullable Throwable cause) {
        return new IllegalStateException(
                "Invalid @WithDeadline on " + ClassUtils.getQualifiedMethodName(method) + ": " + problem, cause);
    }
}
