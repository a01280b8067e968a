package io.github.deadline.internal.integration.mongodb;

import io.github.deadline.internal.support.instrument.Mocks;
import io.github.deadline.spi.Integration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory;

/** Reports Spring Data's factories whose client is no bean, as when one is made from a connection string. */
record FactoryCheck(Integration mongo) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A subclass may choose its database by the request, so only the plain classes are asked.
        String type = bean.getClass().getName();
        if (type.equals("org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory")) {
            check(name, ((SimpleMongoClientDatabaseFactory) bean).getMongoDatabase());
        } else if (type.equals("org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory")) {
            // Spring inspects this class's methods, so no lambda may name a type of the reactive driver.
            Consumer<Object> checking = database -> check(name, database);
            ((SimpleReactiveMongoDatabaseFactory) bean).getMongoDatabase().subscribe(checking);
        }
        return bean;
    }

    private void check(String name, @Nullable Object database) {
        if (database != null && !Proxies.isStandIn(database) && !Mocks.isMock(database)) {
            mongo.reportGap(name, "Its MongoClient is not covered", "Give it a MongoClient that is a bean");
        }
    }
}
