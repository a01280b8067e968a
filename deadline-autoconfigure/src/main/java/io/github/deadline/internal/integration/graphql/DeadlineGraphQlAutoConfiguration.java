package io.github.deadline.internal.integration.graphql;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.graphql.execution.DataFetcherExceptionResolver;
import org.springframework.graphql.server.WebGraphQlInterceptor;

/** Covers Spring for GraphQL. The application's own interceptors and resolvers come first. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(WebGraphQlInterceptor.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineGraphQlAutoConfiguration {

    private static final String NAME = "graphql";

    @Bean
    @Fallback
    OperationRules deadlineGraphQlOperations(Integrations integrations) {
        Integration graphql = integrations.named(NAME);
        return new OperationRules(graphql, graphql.isEnabled());
    }

    @Bean
    @Fallback
    @Order(Ordered.LOWEST_PRECEDENCE)
    DataFetcherExceptionResolver deadlineGraphQlExpiries(Integrations integrations) {
        return new ExpiryResolver(integrations.named(NAME).isEnabled());
    }
}
