package io.github.deadline.autoconfigure.aot;

import static org.springframework.aot.hint.ExecutableMode.INVOKE;

import io.github.deadline.internal.integration.resilience4j.Bound;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** The starter's JDK proxies, and the methods that they pass on by reflection. */
final class ProxyHints implements RuntimeHintsRegistrar {

    /** Each is a proxy's only interface. */
    private static final List<String> PLAIN = List.of(
            "java.sql.CallableStatement",
            "java.sql.Connection",
            "java.sql.DatabaseMetaData",
            "java.sql.PreparedStatement",
            "java.sql.Statement",
            "com.rabbitmq.client.MetricsCollector",
            "org.apache.kafka.clients.producer.Producer",
            "org.springframework.data.redis.cache.RedisCacheWriter",
            "org.springframework.web.client.RestClient$Builder",
            "org.springframework.web.reactive.function.client.WebClient$Builder");

    /** The same, and so is each interface of its package that it leads to. */
    private static final List<String> ROOTS =
            List.of("com.mongodb.client.MongoClient", "com.mongodb.reactivestreams.client.MongoClient");

    /** Spring's proxies, of one interface or of all those of a class. */
    private static final List<String> ADVISED = List.of(
            "java.util.concurrent.Executors$DelegatedExecutorService",
            "java.util.concurrent.Executors$DelegatedScheduledExecutorService",
            "org.springframework.aop.framework.ReflectiveMethodInvocation",
            "org.springframework.core.retry.RetryPolicy",
            "org.springframework.resilience.retry.MethodRetryPredicate",
            "org.springframework.web.client.support.RestClientHttpServiceGroupConfigurer",
            "org.springframework.web.reactive.function.client.support.WebClientHttpServiceGroupConfigurer",
            "org.springframework.web.service.registry.HttpServiceGroupConfigurer$GroupCallback");

    private static final List<String> REGISTRIES = List.of(
            "io.github.resilience4j.bulkhead.internal.InMemoryBulkheadRegistry",
            "io.github.resilience4j.bulkhead.internal.InMemoryThreadPoolBulkheadRegistry",
            "io.github.resilience4j.circuitbreaker.internal.InMemoryCircuitBreakerRegistry",
            "io.github.resilience4j.ratelimiter.internal.InMemoryRateLimiterRegistry",
            "io.github.resilience4j.retry.internal.InMemoryRetryRegistry",
            "io.github.resilience4j.timelimiter.internal.InMemoryTimeLimiterRegistry");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        Libraries libraries = new Libraries(loader);
        PLAIN.forEach(name -> libraries.ifPresent(name, type -> register(hints, type)));
        ROOTS.forEach(name -> libraries.ifPresent(name, type -> registerFrom(hints, type, new HashSet<>())));
        ADVISED.forEach(name -> libraries.ifPresent(
                name, type -> register(hints, AopProxyUtils.completeJdkProxyInterfaces(interfacesOf(type)))));
        REGISTRIES.forEach(name -> libraries.ifPresent(
                name, type -> register(hints, ObjectUtils.addObjectToArray(interfacesOf(type), Bound.class))));
        // A proxy passes these on like any other, but no interface declares them.
        hints.reflection().registerMethod(ClassUtils.getMethod(Object.class, "toString"), INVOKE);
        hints.reflection().registerMethod(ClassUtils.getMethod(Object.class, "hashCode"), INVOKE);
    }

    private static Class<?>[] interfacesOf(Class<?> type) {
        return ClassUtils.getAllInterfacesForClass(type);
    }

    private static void registerFrom(RuntimeHints hints, Class<?> type, Set<Class<?>> seen) {
        if (seen.add(type)) {
            register(hints, type);
            for (Method method : type.getMethods()) {
                Class<?> result = method.getReturnType();
                if (result.isInterface() && result.getPackageName().equals(type.getPackageName())) {
                    registerFrom(hints, result, seen);
                }
            }
        }
    }

    private static void register(RuntimeHints hints, Class<?>... interfaces) {
        for (Class<?> type : interfaces) {
            for (Method method : type.getMethods()) {
                hints.reflection().registerMethod(method, INVOKE);
            }
        }
        hints.proxies().registerJdkProxy(interfaces);
    }
}
