package io.github.deadline.it.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** An application's tests from before the starter. They stub and verify each kind of bean that it wraps. */
abstract class MockedBeans {

    @Autowired
    ApplicationContext beans;

    @Test
    void theStarterMakesNoCallThatATestWouldTakeForTheApplications() {
        for (String name : new String[] {"untouchedTemplate", "untouchedExecutor", "untouchedRegistry"}) {
            verifyNoInteractions(beans.getBean(name));
        }
    }

    @Test
    void aRestClient() {
        RestClient client = beans.getBean(RestClient.class);
        RestClient.RequestHeadersUriSpec<?> spec = mock();
        doReturn(spec).when(client).get();

        assertThat(client.get()).isSameAs(spec);
        verify(client).get();
    }

    @Test
    void aWebClient() {
        WebClient client = beans.getBean(WebClient.class);
        WebClient.RequestHeadersUriSpec<?> spec = mock();
        doReturn(spec).when(client).get();

        assertThat(client.get()).isSameAs(spec);
        verify(client).get();
    }

    @Test
    void builders() {
        RestClient.Builder rest = beans.getBean("restBuilder", RestClient.Builder.class);
        WebClient.Builder web = beans.getBean("webBuilder", WebClient.Builder.class);
        RestClient restClient = RestClient.create();
        WebClient webClient = WebClient.create();
        doReturn(restClient).when(rest).build();
        doReturn(webClient).when(web).build();

        assertThat(rest.build()).isSameAs(restClient);
        assertThat(web.build()).isSameAs(webClient);
        verify(rest).build();
        verify(web).build();
    }

    @Test
    void theDataSource() throws SQLException {
        DataSource source = beans.getBean(DataSource.class);
        Connection connection = mock();
        doThrow(new SQLException("down")).doReturn(connection).when(source).getConnection();

        assertThatThrownBy(source::getConnection).hasMessage("down");
        assertThat(source.getConnection()).isSameAs(connection);
    }

    @Test
    void aRegistryAndAnInstanceOfResilience4j() {
        CircuitBreakerRegistry registry = beans.getBean(CircuitBreakerRegistry.class);
        Retry retry = beans.getBean(Retry.class);
        CircuitBreaker breaker = CircuitBreaker.ofDefaults("stock");
        doReturn(breaker).when(registry).circuitBreaker("stock");
        doReturn("stubbed").when(retry).getName();

        assertThat(registry.circuitBreaker("stock")).isSameAs(breaker);
        assertThat(retry.getName()).isEqualTo("stubbed");
        verify(registry).circuitBreaker("stock");
        verify(retry).getName();
    }

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                "org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration",
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
            })
    static class App {

        @Bean
        RestClient restClient() {
            return RestClient.create();
        }

        @Bean
        WebClient webClient() {
            return WebClient.create();
        }

        @Bean
        RestClient.Builder restBuilder() {
            return RestClient.builder();
        }

        @Bean
        WebClient.Builder webBuilder() {
            return WebClient.builder();
        }

        @Bean
        RestTemplate untouchedTemplate() {
            return new RestTemplate();
        }

        @Bean
        ConcurrentTaskExecutor untouchedExecutor() {
            return new ConcurrentTaskExecutor((Executor) Runnable::run);
        }

        @Bean
        RetryRegistry untouchedRegistry() {
            return RetryRegistry.ofDefaults();
        }

        @Bean
        CircuitBreakerRegistry breakers() {
            return CircuitBreakerRegistry.ofDefaults();
        }

        @Bean
        Retry retry() {
            return Retry.ofDefaults("stock");
        }
    }
}
