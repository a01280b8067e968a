package io.github.deadline.it.clients;

import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.boot.http.client.HttpClientSettings;
import org.springframework.boot.restclient.RestTemplateBuilder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.JettyClientHttpConnector;
import org.springframework.web.client.RestTemplate;

/** What has another name on each Boot line, for 4. */
final class BootLine {

    private BootLine() {}

    static ClientHttpRequestFactory trusting(SslBundle bundle, ClientHttpRequestFactoryBuilder<?> builder) {
        return builder.build(HttpClientSettings.ofSslBundle(bundle));
    }

    /** Those that are not tested on every line. */
    static Map<String, ClientHttpConnector> furtherConnectors() {
        return Map.of("Jetty", new JettyClientHttpConnector());
    }

    static RestTemplate restTemplate(BeanFactory beans) {
        return beans.getBean(RestTemplateBuilder.class).build();
    }

    static RestTemplate restTemplate(BeanFactory beans, ClientHttpRequestFactory factory) {
        return beans.getBean(RestTemplateBuilder.class)
                .requestFactory(() -> factory)
                .build();
    }

    static RestTemplateBuilder plainRestTemplateBuilder() {
        return new RestTemplateBuilder();
    }

    static RestTemplate build(Object restTemplateBuilder) {
        return ((RestTemplateBuilder) restTemplateBuilder).build();
    }
}
