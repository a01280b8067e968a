package io.github.deadline.internal.integration.mongodb;

import com.mongodb.MongoClientSettings;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.support.instrument.KnownBeans;
import io.github.deadline.spi.Integrations;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Covers MongoDB's clients. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(MongoClientSettings.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineMongoAutoConfiguration {

    private static final String NAME = "mongodb";

    @Bean
    static MongoPostProcessor deadlineMongoClients(Integrations deadlineIntegrations) {
        return new MongoPostProcessor(deadlineIntegrations.named(NAME));
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.data.mongodb.MongoDatabaseFactory")
    static BeanPostProcessor deadlineMongoFactoryCheck(Integrations deadlineIntegrations) {
        return new FactoryCheck(deadlineIntegrations.named(NAME), new KnownBeans());
    }
}
