package io.github.deadline.internal.integration.mongodb;

import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;

/** Puts a stand-in in place of each client bean, and so under its templates and repositories. */
final class MongoPostProcessor implements BeanPostProcessor {

    // Spelt out, because an application may have either driver alone.
    private static final String BLOCKING = "com.mongodb.client.MongoClient";
    private static final String REACTIVE = "com.mongodb.reactivestreams.client.MongoClient";

    private static final Set<String> KOTLIN =
            Set.of("com.mongodb.kotlin.client.MongoClient", "com.mongodb.kotlin.client.coroutine.MongoClient");

    private final Integration mongo;

    MongoPostProcessor(Integration mongo) {
        this.mongo = mongo;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (KOTLIN.contains(bean.getClass().getName()) && !UntouchableBeans.include(bean)) {
            mongo.reportGap(name, "It does not show the Java client that it wraps", "Use a Java MongoClient bean");
        }
        boolean blocking = is(bean, BLOCKING);
        if (!(blocking || is(bean, REACTIVE))
                || Proxies.isStandIn(bean)
                || UntouchableBeans.include(bean)
                || !mongo.covers(name)) {
            return bean;
        }
        mongo.seesWritesOf("MongoDB");
        if (blocking) {
            mongo.reportPartial(
                    name,
                    "A read ends when the primary kills it, so not on a secondary or a silent network",
                    "Set socketTimeoutMS as a backstop, and accept the bean in assertNoGaps");
        }
        Driver driver = blocking ? new BlockingDriver(mongo, bean) : new ReactiveDriver(mongo, bean);
        return Proxies.of(bean, new Operations(bean, driver), ClassUtils.getAllInterfaces(bean));
    }

    private static boolean is(Object bean, String client) {
        return Stream.of(bean.getClass().getInterfaces())
                .anyMatch(type -> type.getName().equals(client));
    }
}
