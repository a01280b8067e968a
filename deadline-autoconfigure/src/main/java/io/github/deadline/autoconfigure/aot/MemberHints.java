package io.github.deadline.autoconfigure.aot;

import static org.springframework.aot.hint.ExecutableMode.INVOKE;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.admission.Bottleneck;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.properties.DeadlineProperties;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** The fields, methods and constructors that the starter reaches by reflection. */
final class MemberHints implements RuntimeHintsRegistrar {

    /** Public methods that are looked up by name, to be called or to see who overrides them, and where. */
    private static final Map<String, List<String>> METHODS = Map.of(
            "createRequest",
            List.of(
                    "org.springframework.http.client.ClientHttpRequestFactory",
                    "org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper",
                    "org.springframework.http.client.HttpComponentsClientHttpRequestFactory",
                    "org.springframework.http.client.JdkClientHttpRequestFactory",
                    "org.springframework.http.client.JettyClientHttpRequestFactory",
                    "org.springframework.http.client.ReactorClientHttpRequestFactory",
                    "org.springframework.http.client.SimpleClientHttpRequestFactory"),
            "getRequestFactory",
            List.of("org.springframework.web.client.RestTemplate"),
            "getBufferingPredicate",
            List.of("org.springframework.web.client.RestTemplate"),
            "forEachGroup",
            List.of("org.springframework.web.service.registry.HttpServiceGroupConfigurer$Groups"),
            "getConnection",
            List.of(
                    "com.zaxxer.hikari.HikariDataSource",
                    "com.alibaba.druid.pool.DruidDataSource",
                    "org.apache.commons.dbcp2.BasicDataSource",
                    "org.apache.tomcat.jdbc.pool.DataSourceProxy"),
            "getConnectionFactory",
            List.of("org.springframework.jms.core.JmsTemplate"),
            "getTargetConnectionFactory",
            List.of(
                    "org.springframework.jms.connection.DelegatingConnectionFactory",
                    "org.springframework.jms.connection.SingleConnectionFactory"),
            "run",
            List.of("java.lang.Runnable"));

    /** Classes that only one Spring line has, and that are therefore made and used by reflection alone. */
    private static final List<String> MADE_BY_NAME = List.of(
            "org.springframework.core.PropagationContextElement",
            "org.springframework.core.retry.RetryTemplate",
            "org.springframework.resilience.retry.MethodRetrySpec",
            "org.springframework.resilience.retry.SimpleRetryInterceptor",
            "org.springframework.security.oauth2.client.endpoint.DefaultClientCredentialsTokenResponseClient",
            "org.springframework.security.oauth2.client.endpoint.RestClientClientCredentialsTokenResponseClient");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        ReflectionHints reflection = hints.reflection();
        Libraries libraries = new Libraries(loader);
        for (PrivateField member : PrivateField.values()) {
            member.register(reflection);
        }
        // The endpoint reads these records by reflection, so its return type does not name them.
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(reflection, DeadlineProperties.class, Coverage.class, Bottleneck.class);
        METHODS.forEach((name, owners) ->
                owners.forEach(owner -> libraries.ifPresent(owner, type -> registerMethods(reflection, type, name))));
        MADE_BY_NAME.forEach(name -> libraries.ifPresent(name, type -> registerPublicMembers(reflection, type)));
    }

    private static void registerMethods(ReflectionHints reflection, Class<?> type, String name) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name)) {
                reflection.registerMethod(method, INVOKE);
            }
        }
    }

    private static void registerPublicMembers(ReflectionHints reflection, Class<?> type) {
        for (Constructor<?> constructor : type.getConstructors()) {
            reflection.registerConstructor(constructor, INVOKE);
        }
        for (Method method : type.getMethods()) {
            if (method.getDeclaringClass() != Object.class) {
                reflection.registerMethod(method, INVOKE);
            }
        }
    }
}
