package io.github.deadline.test;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.ParameterResolutionDelegate;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Gives each test its own application's runtime: of several cached contexts, the static API would take the newest. */
final class DeadlineExtension
        implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor, ParameterResolver {

    private static final Namespace NAMESPACE = Namespace.create(DeadlineExtension.class);

    private record Running(BudgetRuntime runtime, AutoCloseable installation) {}

    @Override
    public void beforeEach(ExtensionContext test) {
        boolean spring = nearest(test, BootstrapWith.class).isPresent()
                || nearest(test, ContextConfiguration.class).isPresent();
        BeanFactory beans = spring ? SpringExtension.getApplicationContext(test) : new StaticListableBeanFactory();
        Clock clock = nearest(test, WithFakeClock.class).isPresent()
                ? beans.getBeanProvider(DeadlineClock.class).getIfAvailable(DeadlineClock::new)
                : Clock.system();
        BudgetRuntime runtime = beans.getBeanProvider(BudgetRuntime.class)
                .getIfAvailable(() -> BudgetRuntime.withDefaults(clock, new Events() {}));
        test.getStore(NAMESPACE).put(Running.class, new Running(runtime, runtime.install()));
    }

    @Override
    public void afterEach(ExtensionContext test) throws Exception {
        Running running = test.getStore(NAMESPACE).remove(Running.class, Running.class);
        if (running != null) {
            running.installation().close();
        }
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext test)
            throws Throwable {
        runUnderBudget(invocation, test);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext test)
            throws Throwable {
        runUnderBudget(invocation, test);
    }

    @Override
    public void interceptDynamicTest(
            Invocation<Void> invocation, DynamicTestInvocationContext dynamic, ExtensionContext test) throws Throwable {
        runUnderBudget(invocation, test);
    }

    private static void runUnderBudget(Invocation<Void> invocation, ExtensionContext test) throws Throwable {
        Optional<TestBudget> budget = nearest(test, TestBudget.class);
        if (budget.isEmpty()) {
            invocation.proceed();
            return;
        }
        long nanos = Nanos.of(DurationStyle.detectAndParse(budget.get().value().strip()));
        try (DeadlineScope scope = ThreadScope.open(runtime(test).jobBudget(nanos))) {
            invocation.proceed();
        }
    }

    /** Spring resolves a parameter that is marked as autowired, and JUnit allows only one resolver. */
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
        return parameter.getParameter().getType() == DeadlineClock.class
                && test.getStore(NAMESPACE).get(Running.class) != null
                && runtime(test).clock() instanceof DeadlineClock
                && !ParameterResolutionDelegate.isAutowirable(parameter.getParameter(), parameter.getIndex());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
        return runtime(test).clock();
    }

    private static BudgetRuntime runtime(ExtensionContext test) {
        return Objects.requireNonNull(test.getStore(NAMESPACE).get(Running.class, Running.class))
                .runtime();
    }

    /** Looks at the method, its class, and the classes around that. */
    private static <A extends Annotation> Optional<A> nearest(ExtensionContext test, Class<A> type) {
        return AnnotationSupport.findAnnotation(test.getElement(), type)
                .or(() -> test.getParent().flatMap(outer -> nearest(outer, type)));
    }
}
