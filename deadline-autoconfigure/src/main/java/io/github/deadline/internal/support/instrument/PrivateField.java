package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.Coverage;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Every field and method of another project that the starter needs, and that is not public. Any release may rename one,
 * so an integration asks whether it is there before it changes a bean, and reports a gap if it is not.
 */
@SuppressWarnings("ImmutableEnumChecker") // The members are a cache.
public enum PrivateField {
    REST_CLIENT_FACTORY(
            "org.springframework.web.client.DefaultRestClient", "ClientHttpRequestFactory clientRequestFactory"),
    WRAPPER_CREATE_REQUEST(
            "org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper",
            "ClientHttpRequest createRequest(URI, HttpMethod, ClientHttpRequestFactory)"),
    APACHE_REQUEST("org.springframework.http.client.HttpComponentsClientHttpRequest", "ClassicHttpRequest httpRequest"),
    APACHE_CONTEXT("org.springframework.http.client.HttpComponentsClientHttpRequest", "HttpContext httpContext"),
    JETTY_REQUEST("org.springframework.http.client.JettyClientHttpRequest", "Request request"),
    URL_CONNECTION("org.springframework.http.client.SimpleClientHttpRequest", "HttpURLConnection connection"),
    WEB_CLIENT_EXCHANGE(
            "org.springframework.web.reactive.function.client.DefaultWebClient", "ExchangeFunction exchangeFunction"),
    WEB_EXCHANGE_CONNECTOR(
            "org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction",
            "ClientHttpConnector connector"),
    WEB_BUILDER_CONNECTOR(
            "org.springframework.web.reactive.function.client.DefaultWebClientBuilder",
            "ClientHttpConnector connector"),
    JDK_CONNECTOR_CLIENT("org.springframework.http.client.reactive.JdkClientHttpConnector", "HttpClient httpClient"),
    APACHE_CONNECTOR_CLIENT(
            "org.springframework.http.client.reactive.HttpComponentsClientHttpConnector",
            "CloseableHttpAsyncClient client"),
    APACHE_CONNECTOR_CONTEXTS(
            "org.springframework.http.client.reactive.HttpComponentsClientHttpConnector", "BiFunction contextProvider"),
    APACHE_FUTURE_OPERATION("org.apache.hc.core5.concurrent.ComplexFuture", "AtomicReference dependencyRef"),
    /** A captured value of a lambda, so it is probed on an instance. */
    APACHE_CAPTURED_LEASE("org.apache.hc.client5.http.impl.Operations", "Future arg$1"),
    FEIGN_SOCKETS("feign.Client$Default", "SSLSocketFactory sslContextFactory"),
    FEIGN_VERIFIER("feign.Client$Default", "HostnameVerifier hostnameVerifier"),
    FEIGN_UNBUFFERED("feign.Client$Default", "boolean disableRequestBuffering"),
    FEIGN_APACHE_CLIENT("feign.hc5.ApacheHttp5Client", "HttpClient client"),
    FEIGN_PERIOD("feign.Retryer$Default", "long period"),
    FEIGN_MAX_PERIOD("feign.Retryer$Default", "long maxPeriod"),
    BALANCER_CLIENT(
            "org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient",
            "LoadBalancerClient loadBalancerClient"),
    BALANCER_INSTANCES(
            "org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient",
            "LoadBalancerClientFactory loadBalancerClientFactory"),
    BALANCER_TRANSFORMERS(
            "org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient",
            "List transformers"),
    BALANCER_RETRIES(
            "org.springframework.cloud.openfeign.loadbalancer.RetryableFeignBlockingLoadBalancerClient",
            "LoadBalancedRetryFactory loadBalancedRetryFactory"),
    BREAKER_EXECUTOR(
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory",
            "ExecutorService executorService"),
    BREAKER_GROUP_EXECUTORS(
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory",
            "Function groupExecutorServiceFactory"),
    TASK_DECORATOR(
            "org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor",
            "TaskDecorator taskDecorator",
            "org.springframework.core.task.SimpleAsyncTaskExecutor",
            "org.springframework.core.task.support.TaskExecutorAdapter",
            "org.springframework.scheduling.concurrent.ConcurrentTaskExecutor",
            "org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler"),
    ADAPTED_EXECUTOR("org.springframework.core.task.support.TaskExecutorAdapter", "Executor concurrentExecutor"),
    RETRY_BACK_OFF("org.springframework.retry.support.RetryTemplate", "BackOffPolicy backOffPolicy"),
    RETRY_SLEEPER(
            "org.springframework.retry.backoff.FixedBackOffPolicy",
            "Sleeper sleeper",
            "org.springframework.retry.backoff.ExponentialBackOffPolicy",
            "org.springframework.retry.backoff.UniformRandomBackOffPolicy"),
    RETRYABLE_SPEC(
            "org.springframework.resilience.retry.AbstractRetryInterceptor",
            "MethodRetrySpec getRetrySpec(Method, Class)"),
    TOMCAT_ENDPOINT("org.apache.coyote.AbstractProtocol", "AbstractEndpoint endpoint"),
    TOMCAT_OWNS_EXECUTOR("org.apache.tomcat.util.net.AbstractEndpoint", "boolean internalExecutor"),
    REACTOR_RESUME("reactor.core.publisher.MonoOnErrorResume", "Function nextFactory"),
    MARIADB_SOCKET("org.mariadb.jdbc.client.impl.StandardClient", "Socket socket");

    /** Tests set it, to see what a release without that member would do. */
    static volatile @Nullable PrivateField hidden;

    private final Supplier<@Nullable Class<?>> ownerType;
    private final String declaration;
    private final List<String> others;
    private final ClassValue<Optional<AccessibleObject>> members = new ClassValue<>() {
        @Override
        protected Optional<AccessibleObject> computeValue(Class<?> type) {
            // A superclass comes first, since an application's subclass may have a member of the same name.
            Optional<AccessibleObject> inherited =
                    type.getSuperclass() == null ? Optional.empty() : get(type.getSuperclass());
            return inherited.isPresent() ? inherited : declaredBy(type);
        }
    };

    /**
     * {@code owner} is the class that is probed. A class with the same declaration can be read too, but
     * in a native image only if it is one of {@code others}.
     */
    PrivateField(String owner, String declaration, String... others) {
        this.others = List.of(others);
        this.ownerType = SingletonSupplier.of(() -> OptionalClasses.find(owner));
        this.declaration = declaration;
    }

    /** The gap that the first missing one of {@code needed} leaves, or null if they are all there. */
    public static @Nullable Coverage probe(
            Coverage.Kind kind, Coverage.Level level, String effect, PrivateField... needed) {
        for (PrivateField member : needed) {
            if (!member.exists()) {
                return member.gap(kind, level, effect);
            }
        }
        return null;
    }

    /** What to report when it is missing. {@code effect} completes the sentence. */
    public Coverage gap(Coverage.Kind kind, Coverage.Level level, String effect) {
        return new Coverage(
                kind,
                level,
                "The starter cannot reach '" + declaration + "' in this version of its library, so " + effect,
                "Upgrade the starter, or use a version of the library that it supports");
    }

    public boolean exists() {
        Class<?> type = ownerType.get();
        return type != null && isIn(type);
    }

    public boolean isIn(Class<?> type) {
        return in(type) != null;
    }

    /** Null if there is no such member, or it cannot be made accessible. */
    public @Nullable AccessibleObject in(Class<?> type) {
        return this == hidden ? null : members.get(type).orElse(null);
    }

    /** Null if {@code target} has no such field, or it holds no {@code type}. */
    public <T> @Nullable T read(Object target, Class<T> type) {
        Object value = in(target.getClass()) instanceof Field field ? ReflectionUtils.getField(field, target) : null;
        return type.isInstance(value) ? type.cast(value) : null;
    }

    /** Does nothing if {@code target} has no such field. */
    public void write(Object target, Object value) {
        if (in(target.getClass()) instanceof Field field) {
            ReflectionUtils.setField(field, target, value);
        }
    }

    /**
     * Copies the fields that a setter may have changed, whatever their names, and returns {@code twin}. Spring's
     * reactive connectors for the JDK and Apache have up to four between them, and no getters.
     */
    public static <T> T copySettings(T own, T twin) {
        ReflectionUtils.doWithLocalFields(own.getClass(), field -> {
            if (!Modifier.isFinal(field.getModifiers()) && !Modifier.isStatic(field.getModifiers())) {
                ReflectionUtils.makeAccessible(field);
                field.set(twin, field.get(own));
            }
        });
        return twin;
    }

    /** Keeps the member reachable in a native image, if the application has it. */
    public void register(ReflectionHints hints) {
        register(hints, ownerType.get());
        others.forEach(other -> register(hints, OptionalClasses.find(other)));
    }

    private void register(ReflectionHints hints, @Nullable Class<?> type) {
        AccessibleObject member = type == null ? null : in(type);
        if (member instanceof Method method) {
            hints.registerMethod(method, ExecutableMode.INVOKE);
        } else if (member instanceof Field field) {
            hints.registerField(field);
            if (this == JDK_CONNECTOR_CLIENT || this == APACHE_CONNECTOR_CLIENT) {
                // For copySettings.
                ReflectionUtils.doWithLocalFields(field.getDeclaringClass(), hints::registerField);
            }
        }
    }

    private Optional<AccessibleObject> declaredBy(Class<?> type) {
        try {
            AccessibleObject[] declared =
                    declaration.endsWith(")") ? type.getDeclaredMethods() : type.getDeclaredFields();
            for (AccessibleObject member : declared) {
                if (declaration.equals(describe(member))) {
                    return member.trySetAccessible() ? Optional.of(member) : Optional.empty();
                }
            }
            return Optional.empty();
        } catch (LinkageError absent) {
            // Another of its members has a type that is not on the class path.
            return Optional.empty();
        }
    }

    private static String describe(AccessibleObject member) {
        if (member instanceof Field field) {
            return field.getType().getSimpleName() + " " + field.getName();
        }
        Method method = (Method) member;
        return Stream.of(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(
                        ", ", method.getReturnType().getSimpleName() + " " + method.getName() + "(", ")"));
    }
}
