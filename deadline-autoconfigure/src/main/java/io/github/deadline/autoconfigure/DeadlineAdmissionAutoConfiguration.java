package io.github.deadline.autoconfigure;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.admission.Door;
import io.github.deadline.properties.DeadlineProperties;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Puts a gate in front of each connection pool, each dependency and the handlers. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnSwitch(name = "deadline.admission.enabled", byDefault = true)
public final class DeadlineAdmissionAutoConfiguration {

    public static final String ADMISSION = "deadlineAdmission";

    /** The default of Tomcat and of Jetty. */
    private static final int DEFAULT_THREADS = 200;

    /** A bean, so that it hears of each request's end. */
    @Bean
    Door deadlineDoor(Admission admission) {
        return admission.door();
    }

    @Bean(ADMISSION)
    Admission deadlineAdmission(
            BudgetRuntime runtime, DeadlineProperties properties, Environment environment, BeanFactory beans) {
        Integer maxWaiters = properties.admission().maxWaiters();
        if (maxWaiters != null) {
            return Admission.withMaxWaiters(runtime.clock(), maxWaiters);
        }
        Binder settings = Binder.get(environment);
        boolean virtual = Runtime.version().feature() >= 21
                && settings.bind("spring.threads.virtual.enabled", Boolean.class)
                        .orElse(false);
        // As Boot's own condition does, this tells a servlet application by its scope.
        boolean servlet =
                beans instanceof ConfigurableBeanFactory factory && factory.getRegisteredScope("session") != null;
        return servlet && !virtual
                ? Admission.withThreads(runtime.clock(), containerThreads(settings))
                : Admission.withMaxWaiters(runtime.clock(), Integer.MAX_VALUE);
    }

    /** In the order in which Boot picks a container, whose own key alone counts. */
    private static int containerThreads(Binder settings) {
        if (isPresent("org.apache.catalina.startup.Tomcat")) {
            return settings.bind("server.tomcat.threads.max", Integer.class).orElse(DEFAULT_THREADS);
        }
        if (isPresent("org.eclipse.jetty.server.Server")) {
            return settings.bind("server.jetty.threads.max", Integer.class).orElse(DEFAULT_THREADS);
        }
        if (isPresent("io.undertow.Undertow")) {
            int ioThreads = Math.max(2, Runtime.getRuntime().availableProcessors());
            return settings.bind("server.undertow.threads.worker", Integer.class)
                    .orElse(8 * ioThreads);
        }
        return DEFAULT_THREADS;
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, DeadlineAdmissionAutoConfiguration.class.getClassLoader());
    }
}
