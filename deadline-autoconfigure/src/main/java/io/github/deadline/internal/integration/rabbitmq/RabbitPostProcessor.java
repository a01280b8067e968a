package io.github.deadline.internal.integration.rabbitmq;

import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.RequestHeaders;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.Declarable;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.AbstractConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Finds the application's connection factories, also those that only a template holds. */
final class RabbitPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private static final Pattern ADMINISTRATION = Pattern.compile("declare|delete|purge|remove");

    private final Integration rabbit;

    /** Whether each factory is covered, so that a template does not cover one that was left out. */
    private final Map<Object, Boolean> decided = Collections.synchronizedMap(new WeakHashMap<>());

    RabbitPostProcessor(Integration rabbit) {
        this.rabbit = rabbit;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConnectionFactory || bean instanceof com.rabbitmq.client.ConnectionFactory) {
            cover(bean, name);
        } else if (bean instanceof RabbitTemplate template
                && !UntouchableBeans.include(bean)
                && cover(template.getConnectionFactory(), name)) {
            template.addBeforePublishPostProcessors(this::admit);
        } else if (bean instanceof com.rabbitmq.client.Connection && !UntouchableBeans.include(bean)) {
            rabbit.reportGap(name, "It does not show its connection factory", "Send through a RabbitTemplate");
        } else if (bean instanceof AmqpAdmin
                && !decided.isEmpty()
                && BeanProxies.canReplace(bean)
                && rabbit.covers(name)) {
            return BeanProxies.of(bean, (MethodInterceptor) this::administer);
        } else if (bean instanceof Declarable || bean instanceof Declarables) {
            nameAdminsThemselves(bean);
        }
        return bean;
    }

    /** Whatever has set a collector since, as Boot's metrics do, has replaced the starter's. */
    @Override
    public void afterSingletonsInstantiated() {
        Map.copyOf(decided).forEach((factory, covered) -> {
            if (covered) {
                install(factory);
            }
        });
    }

    /** An admin declares only what names that very object, and not its proxy. */
    private static void nameAdminsThemselves(Object bean) {
        if (UntouchableBeans.include(bean)) {
            return;
        }
        if (bean instanceof Declarables all) {
            all.getDeclarables().forEach(RabbitPostProcessor::nameAdminsThemselves);
        } else if (bean instanceof Declarable declarable
                && declarable.getDeclaringAdmins().stream().anyMatch(AopUtils::isAopProxy)) {
            declarable.setAdminsThatShouldDeclare(declarable.getDeclaringAdmins().stream()
                    .map(admin -> Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(admin), admin))
                    .toArray());
        }
    }

    private boolean cover(Object factory, String name) {
        Boolean known = decided.get(factory);
        if (known != null) {
            return known;
        }
        boolean admitted = !UntouchableBeans.include(factory) && rabbit.covers(name);
        boolean covered = admitted && install(factory);
        if (covered) {
            rabbit.seesWritesOf("RabbitMQ");
        } else if (admitted) {
            rabbit.reportGap(name, "It does not show its RabbitMQ client", "Use a CachingConnectionFactory");
        }
        decided.put(factory, covered);
        return covered;
    }

    private boolean install(Object factory) {
        Object client =
                factory instanceof AbstractConnectionFactory springs ? springs.getRabbitConnectionFactory() : factory;
        if (client instanceof com.rabbitmq.client.ConnectionFactory rabbits) {
            ChannelEvents.install(rabbits, rabbit);
            return true;
        }
        return false;
    }

    /** The collector hears of a message too late to refuse it, or to give it headers. */
    private Message admit(Message message) {
        Work work = rabbit.current();
        work.checkWrite();
        MessageProperties properties = message.getMessageProperties();
        if (properties.getReplyTo() != null && work.hasDeadline()) {
            RequestHeaders.write(work, properties.getHeaders()::remove, properties::setHeader);
        }
        return message;
    }

    private @Nullable Object administer(MethodInvocation call) throws Throwable {
        String method = call.getMethod().getName();
        if (!ADMINISTRATION.matcher(method).lookingAt()) {
            return call.proceed();
        }
        try (Wait wait = rabbit.current().begin(Kind.COMMIT)) {
            return call.proceed();
        }
    }
}
