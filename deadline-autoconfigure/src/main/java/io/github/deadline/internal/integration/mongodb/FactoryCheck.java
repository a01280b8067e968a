package io.github.deadline.internal.integration.mongodb;

import io.github.deadline.internal.support.instrument.KnownBeans;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory;

/** Reports Spring Data's factories and templates whose client is no bean, as when made from a connection string. */
record FactoryCheck(Integration mongo, KnownBeans factories) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (KnownBeans.isA(bean, "org.springframework.data.mongodb.core.MongoTemplate")
                && !UntouchableBeans.include(bean)) {
            checkFactory(((MongoTemplate) bean).getMongoDatabaseFactory(), name);
        } else if (KnownBeans.isA(bean, "org.springframework.data.mongodb.core.ReactiveMongoTemplate")
                && !UntouchableBeans.include(bean)) {
            checkFactory(((ReactiveMongoTemplate) bean).getMongoDatabaseFactory(), name);
        } else {
            checkFactory(bean, name);
        }
        return bean;
    }

    private void checkFactory(Object factory, String name) {
        // A subclass may choose its database by the request, so only the plain classes are asked.
        String type = factory.getClass().getName();
        if (type.equals("org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory") && isNew(factory)) {
            check(name, ((SimpleMongoClientDatabaseFactory) factory).getMongoDatabase());
        } else if (type.equals("org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory")
                && isNew(factory)) {
            // Spring inspects this class's methods, so no lambda may name a type of the reactive driver.
            Consumer<Object> checking = database -> check(name, database);
            ((SimpleReactiveMongoDatabaseFactory) factory).getMongoDatabase().subscribe(checking);
        }
    }

    /** A factory that is a bean has been reported under its own name before its template is made. */
    private boolean isNew(Object factory) {
        boolean known = factories.accountFor(factory);
        factories.add(factory);
        return !known;
    }

    private void check(String name, @Nullable Object database) {
        if (database != null && !Proxies.isStandIn(database) && !UntouchableBeans.include(database)) {
            mongo.reportGap(name, "Its MongoClient is not covered", "Give it a MongoClient that is a bean");
        }
    }
}
