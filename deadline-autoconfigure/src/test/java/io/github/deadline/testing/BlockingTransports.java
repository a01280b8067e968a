package io.github.deadline.testing;

import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;

/** Boot's request factories, by the names that parameterised tests give them. */
public final class BlockingTransports {

    private BlockingTransports() {}

    public static ClientHttpRequestFactoryBuilder<?> named(String name) {
        return switch (name) {
            case "apache" -> ClientHttpRequestFactoryBuilder.httpComponents();
            case "jetty" -> ClientHttpRequestFactoryBuilder.jetty();
            case "simple" -> ClientHttpRequestFactoryBuilder.simple();
            case "reactor" -> ClientHttpRequestFactoryBuilder.reactor();
            default -> ClientHttpRequestFactoryBuilder.jdk();
        };
    }
}
