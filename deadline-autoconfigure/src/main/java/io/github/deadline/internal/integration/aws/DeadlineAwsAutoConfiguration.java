package io.github.deadline.internal.integration.aws;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import software.amazon.awssdk.awscore.AwsRequest;

/** Covers the AWS SDK v2. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(AwsRequest.class)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineAwsAutoConfiguration {

    @Bean
    @Lazy(false)
    static AwsClients deadlineAwsClients(Integrations deadlineIntegrations) {
        return new AwsClients(deadlineIntegrations.named("aws"));
    }
}
