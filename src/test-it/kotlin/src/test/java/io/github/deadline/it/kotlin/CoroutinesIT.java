package io.github.deadline.it.kotlin;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** Each answer lists the minutes that a suspending handler had left at several points, of ten. */
class CoroutinesIT {

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class App {}

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void aHandlerKeepsItsDeadlineAndItsScopesOnEveryThread(String stack) throws Exception {
        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(App.class, Handlers.class, Reports.class)
                .properties("server.port=0", "server.shutdown=immediate", "spring.main.web-application-type=" + stack)
                .run()) {
            assertThat(get(app, "/hops")).isEqualTo("10 10 10 10");
            assertThat(get(app, "/scope")).isEqualTo("1 1 1 10 10");
            assertThat(get(app, "/loop")).isEqualTo("none");
            assertThat(get(app, "/child-scope")).isEqualTo("10 1");
            assertThat(get(app, "/annotated")).isEqualTo("2 10");
        }
    }

    /** Boot 4 carries the value to other threads, and Boot 3.5 does not. */
    @Test
    void threadLocalValuesTravelAsOnStockBoot() throws Exception {
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", HandlersKt.getTenant());
        List<String> tenants = new ArrayList<>();
        try {
            for (boolean starter : List.of(false, true)) {
                try (ConfigurableApplicationContext app = new SpringApplicationBuilder(
                                App.class, Handlers.class, Reports.class, Tenants.class)
                        .properties(
                                "server.port=0",
                                "server.shutdown=immediate",
                                "spring.main.web-application-type=reactive",
                                "spring.reactor.context-propagation=auto",
                                "deadline.enabled=" + starter)
                        .run()) {
                    tenants.add(get(app, "/tenant"));
                    if (starter) {
                        assertThat(get(app, "/scope")).isEqualTo("1 1 1 10 10");
                        assertThat(get(app, "/loop")).isEqualTo("none");
                    }
                }
            }
        } finally {
            Hooks.disableAutomaticContextPropagation();
        }

        assertThat(tenants).containsOnly(System.getProperty("boot.version").startsWith("3") ? "null" : "acme");
    }

    static class Tenants implements WebFilter {

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return chain.filter(exchange).contextWrite(context -> context.put("tenant", "acme"));
        }
    }

    private static String get(ConfigurableApplicationContext app, String path) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Deadline-Remaining-Ms", "599000")
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
