package io.github.deadline.it.testing;

import static org.mockito.Mockito.verify;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryRegistry;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.boot.restclient.RestTemplateBuilder;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

class Boot4MocksIT {

    @Nested
    @SpringBootTest(classes = MockedBeans.App.class)
    class Spies extends Spied {}

    @Nested
    @SpringBootTest(classes = MockedBeans.App.class, properties = "deadline.enabled=false")
    class SpiesOnStockBoot extends Spied {}

    @Nested
    @SpringBootTest(classes = MockedBeans.App.class)
    @MockitoBean(
            types = {
                DataSource.class,
                RestClient.class,
                WebClient.class,
                RestClient.Builder.class,
                WebClient.Builder.class,
                RestTemplate.class,
                ConcurrentTaskExecutor.class,
                RetryRegistry.class,
                CircuitBreakerRegistry.class,
                Retry.class,
                RestTemplateBuilder.class
            })
    class Mocks extends WithTemplateBuilder {}

    @MockitoSpyBean(
            types = {
                DataSource.class,
                RestClient.class,
                WebClient.class,
                RestClient.Builder.class,
                WebClient.Builder.class,
                RestTemplate.class,
                ConcurrentTaskExecutor.class,
                RetryRegistry.class,
                CircuitBreakerRegistry.class,
                Retry.class,
                RestTemplateBuilder.class
            })
    abstract static class Spied extends WithTemplateBuilder {}

    abstract static class WithTemplateBuilder extends MockedBeans {

        @Test
        void theRestTemplateBuilder() {
            RestTemplateBuilder builder = beans.getBean(RestTemplateBuilder.class);

            builder.build();

            verify(builder).build();
        }
    }
}
