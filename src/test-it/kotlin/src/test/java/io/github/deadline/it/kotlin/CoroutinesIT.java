package io.github.deadline.it.kotlin;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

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

    private static String get(ConfigurableApplicationContext app, String path) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Deadline-Remaining-Ms", "599000")
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
