package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.support.servlet.ServletReplies;
import io.github.deadline.properties.DeadlineProperties;
import jakarta.servlet.DispatcherType;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.unit.DataSize;
import org.springframework.web.servlet.DispatcherServlet;

/** Idempotency keys, once a route asks for them. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@Conditional(DeadlineIdempotencyAutoConfiguration.HasRoutes.class)
@ImportRuntimeHints(DeadlineIdempotencyAutoConfiguration.Scripts.class)
public final class DeadlineIdempotencyAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlet {

        /** The pool is looked up late, because filters are made before the application's other beans. */
        @Bean
        IdempotencyStore deadlineIdempotencyStore(
                BeanFactory beans, BudgetRuntime runtime, DeadlineProperties properties) {
            String name = properties.idempotency().dataSource();
            return new IdempotencyStore(
                    SingletonSupplier.of(() -> dataSource(beans, name)), runtime, properties.idempotency());
        }

        /** A plain bean: Boot would put a registration ahead of the application's own unordered filter beans. */
        @Bean
        IdempotencyFilter deadlineIdempotencyFilter(
                IdempotencyStore store,
                ServletReplies replies,
                BudgetRuntime runtime,
                DeadlineProperties properties,
                Environment environment) {
            return new IdempotencyFilter(store, replies, runtime, properties, formLimit(Binder.get(environment)));
        }

        /** The container's setting, of which a negative one means no limit. Tomcat's default is 2 MB. */
        private static int formLimit(Binder binder) {
            long bytes = Stream.of(
                            "server.tomcat.max-http-form-post-size",
                            "server.jetty.max-http-form-post-size",
                            "server.undertow.max-http-post-size")
                    .map(key -> binder.bind(key, DataSize.class))
                    .filter(BindResult::isBound)
                    .map(BindResult::get)
                    .findFirst()
                    .orElse(DataSize.ofMegabytes(2))
                    .toBytes();
            return bytes < 0 || bytes > Integer.MAX_VALUE ? Integer.MAX_VALUE : (int) bytes;
        }

        @Bean
        FilterRegistrationBean<KeyedFailureFilter> deadlineKeyedFailureFilter() {
            var registration = new FilterRegistrationBean<>(new KeyedFailureFilter());
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
            registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
            return registration;
        }

        private static DataSource dataSource(BeanFactory beans, @Nullable String name) {
            try {
                return name == null ? beans.getBean(DataSource.class) : beans.getBean(name, DataSource.class);
            } catch (BeansException missing) {
                throw new IllegalStateException(
                        "Idempotency keys need a DataSource: a primary one, or the one that "
                                + "'deadline.idempotency.data-source' names",
                        missing);
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(DispatcherServlet.class)
        static class Mvc {

            @Bean
            HandlerWatch deadlineHandlerWatch() {
                return new HandlerWatch();
            }
        }
    }

    /** Ignoring the routes would let duplicates through in silence. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        @Lazy(false)
        Object deadlineIdempotencyUnsupported() {
            throw new IllegalStateException("'deadline.idempotency.routes' needs a servlet application");
        }
    }

    static final class HasRoutes implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("deadline.idempotency.routes[0].pattern", Bindable.of(String.class))
                    .isBound();
        }
    }

    static final class Scripts implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern("io/github/deadline/idempotency/*.sql");
        }
    }
}
