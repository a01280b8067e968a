package io.github.deadline.sample.lab;

import com.zaxxer.hikari.HikariDataSource;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.tracing.Tracer;
import java.net.URI;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.client.RestClient;

/** Off unless the demo started the service. */
@AutoConfiguration
@ConditionalOnBooleanProperty("lab.enabled")
public final class LabAutoConfiguration {

    @Bean
    SpansEndpoint spansEndpoint() {
        return new SpansEndpoint();
    }

    @Bean
    HeapEndpoint heapEndpoint() {
        return new HeapEndpoint();
    }

    @Bean
    @ConditionalOnProperty("lab.webhook-proxy")
    WebhookController webhookController(RestClient.Builder builder, @Value("${lab.webhook-proxy}") String address) {
        return new WebhookController(builder, URI.create("http://" + address));
    }

    @Bean
    AttemptsEndpoint attemptsEndpoint(RetryRegistry retries) {
        return new AttemptsEndpoint(retries);
    }

    /** A demo that is killed cannot stop its services, so they watch for that themselves. */
    @Bean
    ApplicationRunner exitWithTheDemo() {
        return arguments -> {
            ProcessHandle demo = ProcessHandle.current().parent().orElseThrow();
            Future<?> unused = demo.onExit().thenRun(() -> Runtime.getRuntime().halt(0));
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HikariDataSource.class)
    static class Database {

        /** Unordered, and so outside the starter's wrapper: it sees the wait that the application sees. */
        @Bean
        static BeanPostProcessor slowDatabaseInstaller(ObjectProvider<Tracer> tracer) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return bean instanceof HikariDataSource pool ? new SlowDatabase(pool, tracer::getObject) : bean;
                }
            };
        }

        @Bean
        DatabaseEndpoint databaseEndpoint(DataSource database) {
            return new DatabaseEndpoint((SlowDatabase) database);
        }
    }
}
