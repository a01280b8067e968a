package io.github.deadline.internal.policy.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.reactor.ReactorDeadlines;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.RunningApp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.UserDetailsRepositoryReactiveAuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.authentication.event.AbstractAuthenticationFailureEvent;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.authentication.configuration.AuthenticationConfiguration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Checking a password takes 10 s here, so every shorter budget ends between the check and the record of a failure. */
class FailedLoginTest {

    private static final String BUDGET = WebStackContract.BUDGET;
    private static final UserDetails ANN =
            User.withUsername("ann").password("right").build();

    @Test
    void onTheServletStackNoBudgetSkipsTheRecord() throws Exception {
        try (RunningApp app = start(WebApplicationType.SERVLET, ServletSecurity.class, OwnSignIn.class)) {
            assertEveryGuessIsRecorded(app);

            assertThat(app.send("GET /sign-in?password=wrong", BUDGET, "250").statusCode())
                    .isEqualTo(401);
            assertThat(app.bean(Audit.class).failures()).isEqualTo(3);

            assertThat(app.send("GET /own-sign-in?password=wrong", BUDGET, "250")
                            .body())
                    .isEqualTo("refused");
            assertThat(app.bean(Audit.class).failures()).isEqualTo(4);
        }
    }

    @Test
    void aManagerThatTakesNoProxyIsAGap() {
        try (RunningApp app = start(WebApplicationType.SERVLET, FieldInjected.class)) {
            assertThat(app.bean(CoverageReport.class).beans().values())
                    .anyMatch(bean -> bean.toString().contains("see a login fail"));
        }
    }

    @Test
    void onWebFluxNoBudgetSkipsTheRecord() throws Exception {
        try (RunningApp app = start(WebApplicationType.REACTIVE, ReactiveSecurity.class)) {
            assertEveryGuessIsRecorded(app);

            // The check ends within the grace of a POST, but after the deadline.
            assertThat(app.send("POST /own-sign-in?password=wrong", BUDGET, "9000")
                            .body())
                    .isEqualTo("refused");
            assertThat(app.bean(Audit.class).failures()).isEqualTo(3);

            assertADenialIsRecordedPastTheDeadline(app);
        }
    }

    private static void assertADenialIsRecordedPastTheDeadline(RunningApp app) throws Exception {
        var pending = app.bean(Handlers.Common.class).pending;
        pending.clear();
        var denied = app.start("GET /wait", login("right", "10250"));
        await().until(() -> app.clock().pendingAlarms() == 1);

        pending.take().answer().tryEmitError(new AccessDeniedException("not hers"));

        assertThat(denied.get().statusCode()).isEqualTo(403);
        assertThat(app.bean(Audit.class).failures()).isEqualTo(4);
    }

    private static void assertEveryGuessIsRecorded(RunningApp app) throws Exception {
        assertThat(app.send("GET /remaining", login("wrong", "250")).statusCode())
                .isEqualTo(401);
        assertThat(app.send("POST /remaining", login("wrong", "10000")).statusCode())
                .isEqualTo(401);
        assertThat(app.bean(Audit.class).failures()).isEqualTo(2);

        // The time is still charged, and the deadline binds whatever comes after the login.
        assertThat(app.send("GET /remaining", login("right", "10250")).body()).isEqualTo("250");
        WebStackContract.assertExpired(app.send("POST /remaining", login("right", "250")), 504, "arrival", "none");
        var waiting = app.start("GET /wait", login("right", "10250"));
        await().until(() -> app.clock().pendingAlarms() == 1);
        app.clock().advanceMillis(250);
        WebStackContract.assertExpired(waiting.get(), 504, "handler", "none");
    }

    private static String[] login(String password, String budget) {
        return new String[] {
            "Authorization", "Basic " + HttpHeaders.encodeBasicAuth("ann", password, UTF_8), BUDGET, budget
        };
    }

    private static RunningApp start(WebApplicationType stack, Class<?>... security) {
        List<Class<?>> beans = new ArrayList<>(List.of(Handlers.Common.class, Shared.class, Audit.class));
        beans.addAll(List.of(security));
        return new RunningApp(stack, beans, "test.security=true");
    }

    static class FieldInjected implements AuthenticationManager {

        @Autowired
        Audit audit;

        @Override
        public Authentication authenticate(Authentication given) {
            return given;
        }
    }

    static class Shared {

        @Bean
        DataSource dataSource() {
            return DataSourceBuilder.create()
                    .url("jdbc:h2:mem:" + UUID.randomUUID())
                    .build();
        }

        @Bean
        PasswordEncoder slowEncoder(FakeClock clock) {
            return new PasswordEncoder() {
                @Override
                public String encode(CharSequence password) {
                    return password.toString();
                }

                @Override
                public boolean matches(CharSequence given, String stored) {
                    clock.advance(Duration.ofSeconds(10));
                    return stored.contentEquals(given);
                }
            };
        }
    }

    static class Audit {

        private final JdbcTemplate jdbc;

        Audit(DataSource dataSource) {
            jdbc = new JdbcTemplate(dataSource);
            jdbc.execute("create table failed_login (name varchar)");
        }

        int record() {
            return jdbc.update("insert into failed_login values ('ann')");
        }

        int failures() {
            return jdbc.queryForObject("select count(*) from failed_login", Integer.class);
        }
    }

    @RestController
    static class ServletSecurity {

        private final Audit audit;
        private final AuthenticationConfiguration authentication;

        ServletSecurity(Audit audit, AuthenticationConfiguration authentication) {
            this.audit = audit;
            this.authentication = authentication;
        }

        @Bean
        static InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(ANN);
        }

        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @EventListener
        void onFailure(AbstractAuthenticationFailureEvent event) {
            audit.record();
        }

        @GetMapping("/sign-in")
        void signIn(String password) throws Exception {
            authentication
                    .getAuthenticationManager()
                    .authenticate(UsernamePasswordAuthenticationToken.unauthenticated("ann", password));
        }
    }

    /** A hand-made manager publishes no event. */
    @RestController
    static class OwnSignIn {

        @Autowired
        private Audit audit;

        @Autowired
        private ProviderManager manager;

        @Bean
        static ProviderManager manager(UserDetailsService users, PasswordEncoder encoder) {
            DaoAuthenticationProvider provider = new DaoAuthenticationProvider(users);
            provider.setPasswordEncoder(encoder);
            return new ProviderManager(provider);
        }

        @GetMapping("/own-sign-in")
        String signIn(String password) {
            try {
                return manager.authenticate(UsernamePasswordAuthenticationToken.unauthenticated("ann", password))
                        .getName();
            } catch (BadCredentialsException wrong) {
                audit.record();
                return "refused";
            }
        }
    }

    @RestController
    static class ReactiveSecurity {

        @Autowired
        private Audit audit;

        @Autowired
        private ReactiveAuthenticationManager manager;

        @Bean
        static ReactiveAuthenticationManager manager(MapReactiveUserDetailsService users, PasswordEncoder encoder) {
            var manager = new UserDetailsRepositoryReactiveAuthenticationManager(users);
            manager.setPasswordEncoder(encoder);
            return manager;
        }

        @PostMapping("/own-sign-in")
        Mono<String> signIn(String password) {
            return manager.authenticate(UsernamePasswordAuthenticationToken.unauthenticated("ann", password))
                    .map(Authentication::getName)
                    .onErrorResume(
                            BadCredentialsException.class,
                            wrong ->
                                    ReactorDeadlines.fromCallable(audit::record).thenReturn("refused"));
        }

        @Bean
        static MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(ANN);
        }

        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http, Audit audit, FakeClock clock) {
            return http.csrf(csrf -> csrf.disable())
                    .authorizeExchange(exchanges -> exchanges.anyExchange().permitAll())
                    .exceptionHandling(handling -> handling.accessDeniedHandler((exchange, denial) -> {
                        clock.advance(Duration.ofSeconds(10));
                        exchange.getResponse().setStatusCode(HttpStatus.FORBIDDEN);
                        return Mono.delay(Duration.ofMillis(100))
                                .then(ReactorDeadlines.fromCallable(audit::record))
                                .then();
                    }))
                    .httpBasic(basic -> basic.authenticationFailureHandler((filtered, failure) -> {
                        filtered.getExchange().getResponse().setStatusCode(HttpStatus.UNAUTHORIZED);
                        return ReactorDeadlines.fromCallable(audit::record).then();
                    }))
                    .build();
        }
    }
}
