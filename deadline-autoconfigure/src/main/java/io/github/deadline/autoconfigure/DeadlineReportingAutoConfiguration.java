package io.github.deadline.autoconfigure;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineListener;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.reporting.ApplicationFrames;
import io.github.deadline.internal.reporting.BottleneckMeters;
import io.github.deadline.internal.reporting.Broadcast;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.reporting.DeadlineMeters;
import io.github.deadline.internal.reporting.ExpiryLog;
import io.github.deadline.properties.DeadlineProperties;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.ContextRefreshedEvent;

/** Logs, listeners and meters. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineReportingAutoConfiguration {

    @Bean
    ExpiryLog deadlineExpiryLog(BudgetRuntime runtime, BeanFactory beans) {
        return new ExpiryLog(runtime.clock(), ApplicationFrames.of(beans));
    }

    @Bean
    ApplicationListener<ContextRefreshedEvent> deadlineStartUpSummary(
            ApplicationContext context, DeadlineProperties properties, CoverageReport coverage, BudgetRuntime runtime) {
        return event -> {
            if (context.equals(event.getApplicationContext())) {
                String mode = properties.mode().name().toLowerCase(Locale.ROOT);
                Log log = LogFactory.getLog("io.github.deadline");
                log.info("Deadlines in " + mode + " mode: " + coverage.summary());
                List<String> unseen = runtime.unseenWork().clients();
                if (!unseen.isEmpty()) {
                    log.info("Writes through " + String.join(", ", unseen) + " cannot be seen, so an unsafe request"
                            + " finishes once its handler has begun. Set 'protected: false' on routes that make none");
                }
            }
        };
    }

    /** Each is a subscriber of its own, so that one that throws silences no other. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton deadlineListeners(
            @Qualifier("deadlineBroadcast") Broadcast broadcast, ObjectProvider<DeadlineListener> listeners) {
        return () -> listeners
                .orderedStream()
                .forEach(listener -> broadcast.subscribe(new Events() {
                    @Override
                    public void expired(RequestState request, DeadlineExceededException expiry) {
                        listener.onExpiry(request.route(), expiry);
                    }
                }));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Meters {

        /** Looks for the registry when it is needed, since the auto-configuration that makes it moved in Boot 4. */
        @Bean
        Events deadlineMeters(ObjectProvider<MeterRegistry> registries, ObjectProvider<Admission> admissions) {
            MeterRegistry registry = registries.getIfUnique();
            if (registry != null) {
                admissions.ifAvailable(admission -> admission.onRefusal(new BottleneckMeters(registry, admission)));
            }
            return registry != null ? new DeadlineMeters(registry) : new Events() {};
        }
    }
}
