package io.github.deadline.it.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.reactor.ReactorDeadlines;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**  These managers let a user in only where no deadline binds. */
class LoginIT {

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void theDeadlineBindsBehindTheFilterChainAndYieldsToAFailedLogin(WebApplicationType stack) throws Exception {
        assertThat(get(stack, "/sign-in")).isEqualTo("lasting: true");
    }

    @Test
    void theDeadlineBindsBehindAFilterChainThatComesFirst() throws Exception {
        String first = "spring.security.filter.order=" + Ordered.HIGHEST_PRECEDENCE;
        assertThat(get(WebApplicationType.SERVLET, "/bound", first)).isEqualTo("true");
    }

    private static String get(WebApplicationType stack, String path, String... properties) throws Exception {
        try (var app = new SpringApplicationBuilder(App.class)
                .web(stack)
                .properties("server.port=0", "server.shutdown=immediate")
                .properties(properties)
                .run()) {
            String port = app.getEnvironment().getProperty("local.server.port");
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .header("Authorization", "Basic " + HttpHeaders.encodeBasicAuth("ann", "right", UTF_8))
                    .header("Deadline-Remaining-Ms", "60000")
                    .build();
            return HttpClient.newHttpClient()
                    .send(request, HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    }

    @EnableAutoConfiguration
    @RestController
    static class App {

        private final ReactiveAuthenticationManager manager;

        App(ReactiveAuthenticationManager manager) {
            this.manager = manager;
        }

        @Bean
        static AuthenticationManager blockingManager() {
            return App::check;
        }

        @Bean
        static ReactiveAuthenticationManager reactiveManager() {
            return login -> ReactorDeadlines.fromCallable(() -> check(login));
        }

        private static Authentication check(Authentication login) {
            if (Deadlines.current().isPresent()) {
                throw new BadCredentialsException("Under a deadline");
            }
            return UsernamePasswordAuthenticationToken.authenticated(login.getName(), null, List.of());
        }

        @GetMapping("/bound")
        boolean bound() {
            return Deadlines.current().isPresent();
        }

        @GetMapping("/sign-in")
        Mono<String> signIn(@RequestAttribute(InboundRequest.ATTRIBUTE) InboundRequest inbound) {
            Budget budget = inbound.budget();
            return manager.authenticate(UsernamePasswordAuthenticationToken.unauthenticated("bob", "wrong"))
                    .map(Authentication::getName)
                    .onErrorResume(failure ->
                            Mono.just("lasting: " + budget.request().writes().hasLastingEffect()));
        }
    }
}
