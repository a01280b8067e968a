package io.github.deadline.internal.integration.cloud;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Hides from Spring Cloud that a bean with bound settings is one of the starter's proxies. A refresh binds a plain bean
 * anew. Since Spring Cloud 2026.0 it gives a proxy a new target instead, which never gets its {@code @Bean} method's
 * settings.
 *
 * @param neverRefreshed the classes that Spring Cloud skips, which older versions recognise only behind a proxy
 */
record RebindablePostProcessor(ListableBeanFactory beans, List<String> neverRefreshed) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof Advised proxy
                && AopUtils.isCglibProxy(bean)
                && isOnlyOurs(proxy)
                && isRebound(bean, name)
                && !hasPrivateCallback(bean))) {
            return bean;
        }
        ProxyFactory opaque = new ProxyFactory(proxy.getProxiedInterfaces());
        opaque.setTargetSource(proxy.getTargetSource());
        opaque.addAdvisors(proxy.getAdvisors());
        opaque.setProxyTargetClass(true);
        opaque.setOpaque(true);
        return opaque.getProxy(bean.getClass().getClassLoader());
    }

    private static boolean isOnlyOurs(Advised proxy) {
        return proxy.getAdvisors().length > 0
                && Arrays.stream(proxy.getAdvisors())
                        .map(Advisor::getAdvice)
                        .allMatch(advice -> advice.getClass().getName().startsWith("io.github.deadline.internal."));
    }

    /** A refresh would run such a method on the empty fields of a proxy that it does not recognise. */
    private static boolean hasPrivateCallback(Object bean) {
        return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(ClassUtils.getUserClass(bean)))
                .filter(method -> Modifier.isPrivate(method.getModifiers()))
                .flatMap(method -> Arrays.stream(method.getAnnotations()))
                .anyMatch(
                        annotation -> annotation.annotationType().getName().matches(".*\\.(PostConstruct|PreDestroy)"));
    }

    private boolean isRebound(Object bean, String name) {
        return !neverRefreshed.contains(ClassUtils.getUserClass(bean).getName())
                && beans.containsBeanDefinition(name)
                && beans.findAnnotationOnBean(name, ConfigurationProperties.class, false) != null;
    }
}
