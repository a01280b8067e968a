package io.github.deadline.internal.integration.executor;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Switches;
import io.micrometer.context.ContextRegistry;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Thread hops: executors, {@code @Async}, shared cache loads and context propagation. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineExecutorAutoConfiguration {

    @Bean
    static ExecutorPostProcessor deadlineExecutorPostProcessor(
            ObjectProvider<BudgetRuntime> runtime, Switches deadlineSwitches) {
        return new ExecutorPostProcessor(runtime::getObject, deadlineSwitches);
    }

    @Bean
    static HandOverPostProcessor deadlineHandOverPostProcessor(
            ObjectProvider<BudgetRuntime> runtime, Switches deadlineSwitches) {
        return new HandOverPostProcessor(runtime::getObject, deadlineSwitches);
    }

    @Bean
    static AdvicePostProcessor deadlineAdvicePostProcessor(Switches deadlineSwitches) {
        return new AdvicePostProcessor(deadlineSwitches);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ContextRegistry.class)
    static class ContextPropagation {

        /** Never removed: other applications in the process share it, and an open snapshot needs it to close. */
        @Bean
        @Lazy(false)
        InitializingBean deadlineThreadLocalAccessor(Switches switches) {
            if (!switches.admits("context-propagation", Coverage.Kind.OTHER)) {
                return () -> {};
            }
            return () -> ContextRegistry.getInstance().registerThreadLocalAccessor(new BudgetAccessor());
        }

        @Bean
        @Lazy(false)
        @ConditionalOnClass(name = "reactor.core.scheduler.Schedulers")
        InitializingBean deadlinePeriodicReactorTasks(Switches switches) {
            return switches.isEnabled("context-propagation") ? () -> PeriodicReactorTasks.install() : () -> {};
        }
    }
}
