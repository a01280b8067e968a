package io.github.deadline.internal.integration.jms;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.KnownBeans;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import jakarta.jms.ConnectionFactory;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the application's connection factories. */
final class JmsPostProcessor implements BeanPostProcessor {

    private final Integration jms;
    private final KnownBeans factories = new KnownBeans();

    JmsPostProcessor(Integration jms) {
        this.jms = jms;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConnectionFactory) {
            factories.add(bean);
        } else if (KnownBeans.isA(bean, "org.springframework.jms.core.JmsTemplate")
                && !UntouchableBeans.include(bean)
                && !leadsToBean(property(bean, "getConnectionFactory"))) {
            jms.reportGap(name, "Its connection factory is no bean", "Declare the factory as a bean");
        }
        if (!(bean instanceof ConnectionFactory) || UntouchableBeans.include(bean) || !jms.covers(name)) {
            return bean;
        }
        StandIns standIns = new StandIns(jms, name);
        if (!BeanProxies.canReplace(bean)) {
            standIns.reportGap(bean);
            return bean;
        }
        jms.seesWritesOf("JMS");
        return BeanProxies.of(bean, (MethodInterceptor)
                call -> standIns.follow(call.getMethod(), call.getArguments(), call.proceed()));
    }

    /** Spring's caching factory and its adapters send through the factory that they wrap. */
    private boolean leadsToBean(@Nullable Object factory) {
        return factory != null
                && (factories.accountFor(factory) || leadsToBean(property(factory, "getTargetConnectionFactory")));
    }

    /** By name, since an application may use JMS without Spring's support for it. */
    private static @Nullable Object property(Object owner, String getter) {
        Method method = ClassUtils.getMethodIfAvailable(owner.getClass(), getter);
        if (method == null || !method.trySetAccessible()) {
            return null;
        }
        return ReflectionUtils.invokeMethod(method, owner);
    }
}
