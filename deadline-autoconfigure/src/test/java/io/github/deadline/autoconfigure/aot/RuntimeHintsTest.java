package io.github.deadline.autoconfigure.aot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.integration.executor.DeadlineExecutorAutoConfiguration;
import io.github.deadline.internal.integration.jdbc.DeadlineJdbcAutoConfiguration;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.properties.RouteProperties;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadRegistry;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import javax.sql.DataSource;
import org.apache.coyote.AbstractProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.retry.backoff.ExponentialBackOffPolicy;
import org.springframework.retry.backoff.FixedBackOffPolicy;
import org.springframework.retry.backoff.UniformRandomBackOffPolicy;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

class RuntimeHintsTest {

    private static final RuntimeHints HINTS = hints(RuntimeHintsTest.class.getClassLoader());

    private final ApplicationContextRunner app = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class,
                    DeadlineClientAutoConfiguration.class,
                    DeadlineExecutorAutoConfiguration.class,
                    DeadlineJdbcAutoConfiguration.class,
                    DeadlineResilience4jAutoConfiguration.class));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.zaxxer.hikari.HikariDataSource",
                "io.github.resilience4j.retry.RetryRegistry",
                "org.apache.catalina.startup.Tomcat",
                "org.springframework.web.client.DefaultRestClient",
                "org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction",
                "org.springframework.web.servlet.DispatcherServlet",
                "reactor.core.publisher.Mono"
            })
    void aClassThatIsAskedForByNameCanBeFound(String name) {
        assertThat(HINTS)
                .matches(reflection().onType(TypeReference.of(name)))
                .matches(resource().forResource(name.replace('.', '/') + ".class"));
    }

    @Test
    void aLibraryThatIsMissingGetsNoHint() {
        RuntimeHints hints = hints(new FilteredClassLoader("io.github.resilience4j"));

        assertThat(hints.proxies().jdkProxyHints())
                .noneMatch(proxy -> proxy.getProxiedInterfaces().stream()
                        .anyMatch(type -> type.getName().contains("resilience4j")));
        assertThat(hints)
                .matches(reflection()
                        .onType(TypeReference.of("com.stripe.Stripe"))
                        .negate());
    }

    @Test
    void privateMembersCanBeReachedInEveryClassThatDeclaresThem() {
        List.<Class<?>>of(
                        ConcurrentTaskExecutor.class,
                        SimpleAsyncTaskExecutor.class,
                        TaskExecutorAdapter.class,
                        ThreadPoolTaskExecutor.class,
                        ThreadPoolTaskScheduler.class)
                .forEach(type -> assertThat(HINTS).matches(reflection().onField(type, "taskDecorator")));
        List.of(ExponentialBackOffPolicy.class, FixedBackOffPolicy.class, UniformRandomBackOffPolicy.class)
                .forEach(type -> assertThat(HINTS).matches(reflection().onField(type, "sleeper")));
        assertThat(HINTS)
                .matches(reflection().onField(AbstractProtocol.class, "endpoint"))
                .matches(reflection().onField(JdkClientHttpConnector.class, "readTimeout"));
        for (Method method : AbstractClientHttpRequestFactoryWrapper.class.getDeclaredMethods()) {
            if (method.getName().equals("createRequest")) {
                assertThat(HINTS).matches(reflection().onMethod(method).invoke());
            }
        }
    }

    @Test
    void methodsThatAreLookedUpByNameCanBeCalled() throws Exception {
        assertThat(HINTS)
                .matches(reflection()
                        .onMethod(RestTemplate.class.getMethod("getRequestFactory"))
                        .invoke())
                .matches(reflection()
                        .onMethod(HikariDataSource.class.getMethod("getConnection"))
                        .invoke())
                .matches(reflection()
                        .onMethod(RouteProperties.class, "protectedRoute")
                        .invoke())
                .matches(reflection().onMethod(Coverage.class, "level").invoke())
                .matches(reflection().onField(RouteProperties.class, "protectedRoute"));
    }

    @Test
    void theProxiesThatTakeTheBeansPlacesAreKnown() {
        app.withBean("rest", RestClient.Builder.class, RestClient::builder)
                .withBean("web", WebClient.Builder.class, WebClient::builder)
                .withBean("timer", ScheduledExecutorService.class, Executors::newSingleThreadScheduledExecutor)
                .withBean("bulkheads", BulkheadRegistry.class, BulkheadRegistry::ofDefaults)
                .withBean("pools", ThreadPoolBulkheadRegistry.class, ThreadPoolBulkheadRegistry::ofDefaults)
                .withBean("breakers", CircuitBreakerRegistry.class, CircuitBreakerRegistry::ofDefaults)
                .withBean("rates", RateLimiterRegistry.class, RateLimiterRegistry::ofDefaults)
                .withBean("retries", RetryRegistry.class, RetryRegistry::ofDefaults)
                .withBean("limits", TimeLimiterRegistry.class, TimeLimiterRegistry::ofDefaults)
                .run(context -> List.of(
                                "rest", "web", "timer", "bulkheads", "pools", "breakers", "rates", "retries", "limits")
                        .forEach(name -> assertIsKnown(context.getBean(name))));
    }

    @Test
    void theProxiesOfJdbcAreKnown() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:hints");
        app.withBean(DataSource.class, () -> pool).run(context -> {
            try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1));
                    Connection connection = context.getBean(DataSource.class).getConnection()) {
                assertIsKnown(connection);
                assertIsKnown(connection.getMetaData());
                assertIsKnown(connection.createStatement());
                assertIsKnown(connection.prepareStatement("select 1"));
                assertIsKnown(connection.prepareCall("call 1"));
            }
        });
    }

    private static void assertIsKnown(Object proxy) {
        assertThat(proxy.getClass()).matches(Proxy::isProxyClass);
        Class<?>[] interfaces = proxy.getClass().getInterfaces();
        assertThat(HINTS).as(List.of(interfaces).toString()).matches(proxies().forInterfaces(interfaces));
        for (Method method : interfaces[0].getMethods()) {
            assertThat(HINTS)
                    .as(method.toString())
                    .matches(reflection().onMethod(method).invoke());
        }
    }

    /** Those of the starter's registrars, as AOT processing finds them. */
    private static RuntimeHints hints(ClassLoader loader) {
        RuntimeHints hints = new RuntimeHints();
        AotServices.factories().load(RuntimeHintsRegistrar.class).stream()
                .filter(registrar -> registrar.getClass().getPackage().equals(RuntimeHintsTest.class.getPackage()))
                .forEach(registrar -> registrar.registerHints(hints, loader));
        return hints;
    }
}
