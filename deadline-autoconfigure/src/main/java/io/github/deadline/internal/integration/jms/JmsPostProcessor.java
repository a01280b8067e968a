package io.github.deadline.internal.integration.jms;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.Mocks;
import io.github.deadline.spi.Integration;
import jakarta.jms.ConnectionFactory;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Finds the application's connection factories. */
final class JmsPostProcessor implements BeanPostProcessor {

    private final Integration jms;

    JmsPostProcessor(Integration jms) {
        this.jms = jms;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof ConnectionFactory) || Mocks.isMock(bean) || !jms.covers(name)) {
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
}
