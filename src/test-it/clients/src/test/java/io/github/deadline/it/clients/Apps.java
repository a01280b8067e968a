package io.github.deadline.it.clients;

import static io.github.deadline.http.DeadlineClients.instrument;
import static org.mockito.Mockito.mock;

import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.RequestState;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Applications that come by their clients in all the usual ways. */
final class Apps {

    /** For each attempt, whether it was a retry. */
    static final List<Boolean> ATTEMPTS = new CopyOnWriteArrayList<>();

    private Apps() {}

    interface Service {
        @GetExchange
        String get(URI uri);
    }

    /** Keeps a client out of the post-processors' sight. */
    record Field(Object client) {}

    @EnableAutoConfiguration
    static class EveryKind {

        @Bean
        Events attempts() {
            return new Events() {
                @Override
                public void attemptSent(String dependency, RequestState request, boolean retry) {
                    ATTEMPTS.add(retry);
                }
            };
        }

        @Bean
        RestTemplate plainTemplate() {
            return new RestTemplate();
        }

        @Bean
        RestTemplate builtTemplate(BeanFactory beans) {
            return BootLine.restTemplate(beans);
        }

        @Bean
        @Lazy
        RestTemplate lazyTemplate() {
            return new RestTemplate();
        }

        @Bean
        Field templateInField(BeanFactory beans) {
            return new Field(BootLine.restTemplate(beans));
        }

        @Bean
        Field templateGivenAnotherFactory(BeanFactory beans) {
            RestTemplate template = BootLine.restTemplate(beans);
            template.setRequestFactory(new JdkClientHttpRequestFactory());
            return new Field(template);
        }

        @Bean
        RestClient plainRestClient() {
            return RestClient.create();
        }

        @Bean
        RestClient builtRestClient(RestClient.Builder builder) {
            return instrument(builder.build());
        }

        @Bean
        RestClient restClientOfTemplate(RestTemplate plainTemplate) {
            return RestClient.create(plainTemplate);
        }

        @Bean
        Field restClientInField(RestClient.Builder builder) {
            return new Field(builder.clone()
                    .apply(same -> same.requestFactory(new JdkClientHttpRequestFactory()))
                    .build());
        }

        @Bean
        Field mutatedRestClient(RestClient plainRestClient) {
            return new Field(
                    plainRestClient.mutate().defaultHeader("Tenant", "a").build());
        }

        @Bean
        WebClient plainWebClient() {
            return WebClient.create();
        }

        @Bean
        WebClient builtWebClient(WebClient.Builder builder) {
            return builder.filter((request, next) -> next.exchange(request)).build();
        }

        @Bean
        Field webClientInField(WebClient.Builder builder) {
            return new Field(builder.filters(List::clear).build());
        }

        @Bean
        FactoryBean<RestTemplate> producedTemplate() {
            return producing(RestTemplate.class, RestTemplate::new);
        }

        @Bean
        FactoryBean<RestClient> producedRestClient() {
            return producing(RestClient.class, RestClient::create);
        }

        @Bean
        FactoryBean<WebClient> producedWebClient() {
            return producing(WebClient.class, WebClient::create);
        }

        @Bean
        Service blockingService(RestClient.Builder builder) {
            return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(builder.build()))
                    .build()
                    .createClient(Service.class);
        }

        @Bean
        Service reactiveService(WebClient plainWebClient) {
            return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(plainWebClient))
                    .build()
                    .createClient(Service.class);
        }

        @Bean
        RestTemplate onUnknownTransport() {
            return new RestTemplate((uri, method) -> new SimpleClientHttpRequestFactory().createRequest(uri, method));
        }

        @Bean
        WebClient onJdkConnector() {
            return WebClient.builder()
                    .clientConnector(new JdkClientHttpConnector())
                    .build();
        }

        @Bean
        WebClient onOwnConnector() {
            return WebClient.builder()
                    .clientConnector(new JdkClientHttpConnector() {})
                    .build();
        }

        @Bean
        WebClient mockedWebClient() {
            return mock(WebClient.class);
        }

        @Bean
        RestTemplate mockedTemplate() {
            return mock(RestTemplate.class);
        }
    }

    @EnableAutoConfiguration
    static class OwnBuilders {

        @Bean
        Object templates() {
            return BootLine.plainRestTemplateBuilder();
        }

        @Bean
        RestClient.Builder restClients() {
            return RestClient.builder();
        }

        @Bean
        WebClient.Builder webClients() {
            return WebClient.builder();
        }
    }

    static ConfigurableApplicationContext run(Class<?> source, String... properties) {
        return new SpringApplicationBuilder(source)
                .web(WebApplicationType.NONE)
                .initializers(context -> ((GenericApplicationContext) context)
                        .registerBean(ReactorResourceFactory.class, Apps::ownEventLoops))
                .properties(properties)
                .run();
    }

    /** Closing an application would otherwise stop the event loops that all others share. */
    private static ReactorResourceFactory ownEventLoops() {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setShutdownQuietPeriod(Duration.ZERO);
        return resources;
    }

    private static <T> FactoryBean<T> producing(Class<T> type, Supplier<T> product) {
        return new FactoryBean<>() {
            @Override
            public T getObject() {
                return product.get();
            }

            @Override
            public Class<T> getObjectType() {
                return type;
            }
        };
    }
}
