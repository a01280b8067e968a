package io.github.deadline.internal.integration.springretry;

import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;

/** Finds the advisor that retries a bean's annotated methods. */
final class Advisors {

    private Advisors() {}

    /** Runs {@code action} for each {@code wanted} advisor of {@code bean}, and of the proxies inside it. */
    static void forEach(Object bean, Predicate<Advisor> wanted, BiConsumer<Advised, Advisor> action) {
        for (Object layer = bean;
                layer instanceof Advised proxy && AopUtils.isAopProxy(layer);
                layer = AopProxyUtils.getSingletonTarget(layer)) {
            Stream.of(proxy.getAdvisors()).filter(wanted).forEach(advisor -> action.accept(proxy, advisor));
        }
    }
}
