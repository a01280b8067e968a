package io.github.deadline.internal.integration.redis;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import io.lettuce.core.AbstractRedisClient;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Switches on the integration {@code redis}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass({AbstractRedisClient.class, LettuceConnectionFactory.class})
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineRedisAutoConfiguration {

    @Bean
    static RedisPostProcessor deadlineRedisPostProcessor(Integrations deadlineIntegrations) {
        return new RedisPostProcessor(deadlineIntegrations.named("redis"));
    }
}
