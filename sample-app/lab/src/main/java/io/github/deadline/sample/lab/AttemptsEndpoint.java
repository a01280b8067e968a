package io.github.deadline.sample.lab;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Changes {@code max-attempts} of the service's Resilience4j retries. */
@Endpoint(id = "attempts")
class AttemptsEndpoint {

    private final RetryRegistry retries;

    AttemptsEndpoint(RetryRegistry retries) {
        this.retries = retries;
    }

    @WriteOperation
    void set(int attempts) {
        for (Retry retry : retries.getAllRetries()) {
            RetryConfig config = retry.getRetryConfig();
            if (config.getMaxAttempts() != attempts) {
                RetryConfig changed =
                        RetryConfig.from(config).maxAttempts(attempts).build();
                retries.replace(retry.getName(), Retry.of(retry.getName(), changed));
            }
        }
    }
}
