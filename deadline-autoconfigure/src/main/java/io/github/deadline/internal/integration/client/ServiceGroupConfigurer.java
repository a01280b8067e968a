package io.github.deadline.internal.integration.client;

import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/**
 * Makes an {@code HttpServiceGroupConfigurer} that gets each group's client builder after the application's own
 * configurers, which may replace the request factory. The type is new in Spring 7, so it is implemented by name.
 */
final class ServiceGroupConfigurer<B> implements FactoryBean<Object> {

    static final String OWNER = "org.springframework.web.service.registry.HttpServiceGroupConfigurer";

    private final Class<?> configurerType;
    private final Class<B> builderType;
    private final Consumer<B> customizer;

    ServiceGroupConfigurer(String configurerType, Class<B> builderType, Consumer<B> customizer) {
        this.configurerType = type(configurerType);
        this.builderType = builderType;
        this.customizer = customizer;
    }

    @Override
    public Class<?> getObjectType() {
        return configurerType;
    }

    @Override
    public Object getObject() {
        Class<?> callbackType = type(OWNER + "$GroupCallback");
        Method forEachGroup = ClassUtils.getMethod(type(OWNER + "$Groups"), "forEachGroup", callbackType);
        // withGroup(group, clientBuilder, proxyFactoryBuilder)
        Object callback = implement(callbackType, call -> {
            customizer.accept(builderType.cast(call.getArguments()[1]));
            return null;
        });
        return implement(configurerType, call -> switch (call.getMethod().getName()) {
            case "configureGroups" -> forEachGroup.invoke(call.getArguments()[0], callback);
            case "getOrder" -> Ordered.LOWEST_PRECEDENCE;
            default -> toString();
        });
    }

    private static Object implement(Class<?> type, MethodInterceptor methods) {
        return new ProxyFactory(type, methods).getProxy(type.getClassLoader());
    }

    private static Class<?> type(String name) {
        return ClassUtils.resolveClassName(name, ServiceGroupConfigurer.class.getClassLoader());
    }
}
