package io.github.deadline.internal.support.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import com.sun.net.httpserver.HttpServer;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage.Level;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.integration.executor.DeadlineExecutorAutoConfiguration;
import io.github.deadline.internal.integration.jdbc.DeadlineJdbcAutoConfiguration;
import io.github.deadline.internal.integration.springretry.DeadlineSpringRetryAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.testing.RunningApp;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.retry.backoff.FixedBackOffPolicy;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** Hides each member in turn. Those of Spring Cloud and Spring 7 are hidden by the consumer applications' tests. */
class PrivateFieldTests {

    private static final String ELSEWHERE = "(FEIGN|BALANCER|BREAKER|RETRYABLE)_.*";

    private static HttpServer server;

    private record Case(String reportedAs, Level level, Supplier<Object> bean) {

        Case(Level level, Supplier<Object> bean) {
            this("mine", level, bean);
        }
    }

    @BeforeAll
    static void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }

    @AfterAll
    static void stop() {
        server.stop(0);
    }

    @AfterEach
    void show() {
        PrivateField.hidden = null;
    }

    private static Case caseOf(PrivateField field) {
        return switch (field) {
            case REST_CLIENT_FACTORY -> new Case(Level.NOT_COVERED, RestClient::create);
            case WRAPPER_CREATE_REQUEST ->
                template(
                        Level.HEADER_ONLY,
                        () -> new BufferingClientHttpRequestFactory(new SimpleClientHttpRequestFactory()));
            case APACHE_REQUEST -> template(Level.HEADER_ONLY, HttpComponentsClientHttpRequestFactory::new);
            case APACHE_CONTEXT -> template(Level.PARTIAL, HttpComponentsClientHttpRequestFactory::new);
            case JETTY_REQUEST -> template(Level.HEADER_ONLY, JettyClientHttpRequestFactory::new);
            case URL_CONNECTION -> template(Level.HEADER_ONLY, SimpleClientHttpRequestFactory::new);
            case WEB_CLIENT_EXCHANGE, WEB_EXCHANGE_CONNECTOR, WEB_BUILDER_CONNECTOR, JDK_CONNECTOR_CLIENT ->
                new Case(
                        field == PrivateField.WEB_BUILDER_CONNECTOR ? "webclient" : "mine",
                        Level.PARTIAL,
                        () -> WebClient.builder()
                                .clientConnector(new JdkClientHttpConnector())
                                .build());
            // Sending needs a module of Apache's that is not on this class path, so the clients application sends.
            case APACHE_CONNECTOR_CLIENT, APACHE_CONNECTOR_CONTEXTS, APACHE_FUTURE_OPERATION, APACHE_CAPTURED_LEASE ->
                new Case(
                        Level.PARTIAL,
                        () -> WebClient.builder()
                                .clientConnector(
                                        new HttpComponentsClientHttpConnector(mock(CloseableHttpAsyncClient.class))));
            case ADAPTED_EXECUTOR -> new Case(Level.NOT_COVERED, () -> new TaskExecutorAdapter(Runnable::run));
            case TASK_DECORATOR -> new Case(Level.NOT_COVERED, ThreadPoolTaskExecutor::new);
            case RETRY_BACK_OFF, RETRY_SLEEPER ->
                new Case(
                        field == PrivateField.RETRY_SLEEPER ? Level.PARTIAL : Level.NOT_COVERED,
                        () -> RetryTemplate.builder().fixedBackoff(1).build());
            case TOMCAT_ENDPOINT, TOMCAT_OWNS_EXECUTOR -> new Case("tomcat", Level.NOT_COVERED, Object::new);
            case REACTOR_RESUME -> new Case("webflux", Level.PARTIAL, Object::new);
            case MARIADB_SOCKET -> new Case("mariadb", Level.PARTIAL, Object::new);
            default -> throw new AssertionError("Give " + field + " a case");
        };
    }

    private static Case template(Level level, Supplier<ClientHttpRequestFactory> factory) {
        return new Case(level, () -> new RestTemplate(factory.get()));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ELSEWHERE)
    void aMissingMemberIsAGapAndNothingFails(PrivateField field) throws Exception {
        assertThat(field == PrivateField.APACHE_CAPTURED_LEASE || field.exists())
                .isTrue();
        Case expected = caseOf(field);
        PrivateField.hidden = field;
        if (field.name().matches("(TOMCAT|REACTOR)_.*")) {
            WebApplicationType stack =
                    field == PrivateField.REACTOR_RESUME ? WebApplicationType.REACTIVE : WebApplicationType.SERVLET;
            try (RunningApp app = new RunningApp(stack, List.of(Hello.class), "deadline.server.default-budget=1m")) {
                assertThat(app.send("GET /hello").body()).isEqualTo("hello");
                assertGap(app.bean(CoverageReport.class), expected);
            }
            return;
        }
        app(expected.bean()).run(context -> {
            assertGap(context.getBean(CoverageReport.class), expected);
            try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
                use(context.getBean("mine"));
            }
        });
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ELSEWHERE)
    void aMemberThatIsThereLeavesNoGap(PrivateField field) {
        app(caseOf(field).bean())
                .run(context ->
                        assertThat(context.getBean(CoverageReport.class).gaps()).isEmpty());
    }

    @Test
    void aClientThatIsLeftAsItWasMayWriteUnseen() {
        PrivateField.hidden = PrivateField.REST_CLIENT_FACTORY;
        RestClient client = RestClient.create();

        app(() -> client).run(context -> {
            assertThat(context.getBean("mine")).isSameAs(client);
            assertThat(context.getBean(BudgetRuntime.class).unseenWork().clients())
                    .contains("the client 'mine'");
        });
    }

    @Test
    void anExecutorThatIsLeftAsItWasKeepsItsDecorator() {
        PrivateField.hidden = PrivateField.TASK_DECORATOR;
        List<Runnable> decorated = new ArrayList<>();
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setTaskDecorator(task -> {
            decorated.add(task);
            return task;
        });

        app(() -> executor).run(context -> {
            try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
                assertThat(executor.submit(Deadlines::current).get()).isEmpty();
            }
            assertThat(decorated).hasSize(1);
        });
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "RETRY_.*")
    void aRetryTemplateThatIsLeftAsItWasKeepsItsDelaysAndItsSleeper(PrivateField field) {
        PrivateField.hidden = field;
        List<Long> delays = new ArrayList<>();
        FixedBackOffPolicy backOff = new FixedBackOffPolicy();
        backOff.setBackOffPeriod(120_000);
        backOff.setSleeper(delays::add);

        app(() -> RetryTemplate.builder().customBackoff(backOff).build()).run(context -> {
            try (DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {
                use(context.getBean("mine"));
            }
            assertThat(delays).containsExactly(120_000L, 120_000L);
        });
    }

    @Test
    void aFactoryThatMayDecorateItsRequestsIsNotEnforced() {
        Case decorating = template(Level.PARTIAL, () -> new SimpleClientHttpRequestFactory() {
            @Override
            public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
                return (ClientHttpRequest) new ProxyFactory(super.createRequest(uri, method)).getProxy();
            }
        });

        app(decorating.bean()).run(context -> assertGap(context.getBean(CoverageReport.class), decorating));
    }

    @Test
    void aSyncTaskExecutorIsNoGap() {
        app(SyncTaskExecutor::new)
                .run(context ->
                        assertThat(context.getBean(CoverageReport.class).gaps()).isEmpty());
    }

    @Test
    void aWellKnownClientIsListedAndCountedButIsNoGap() {
        ClassLoader withLettuce = new ClassLoader(getClass().getClassLoader()) {
            @Override
            public URL getResource(String name) {
                return super.getResource(
                        name.equals("io/lettuce/core/RedisClient.class") ? "java/lang/Object.class" : name);
            }
        };

        app(Object::new).withClassLoader(withLettuce).run(context -> {
            CoverageReport report = context.getBean(CoverageReport.class);
            assertThat(report.beans().get("Lettuce").level()).isEqualTo(Level.NOT_COVERED);
            assertThat(report.summary()).endsWith("; 1 other client does not (Lettuce)");
            assertThat(report.gaps()).isEmpty();
        });
    }

    private static ApplicationContextRunner app(Supplier<Object> bean) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DeadlineAutoConfiguration.class,
                        DeadlineClientAutoConfiguration.class,
                        DeadlineExecutorAutoConfiguration.class,
                        DeadlineJdbcAutoConfiguration.class,
                        DeadlineSpringRetryAutoConfiguration.class))
                .withBean("mine", Object.class, bean);
    }

    private static void assertGap(CoverageReport report, Case expected) {
        assertThat(report.gaps())
                .hasEntrySatisfying(
                        expected.reportedAs(), gap -> assertThat(gap.level()).isEqualTo(expected.level()));
    }

    private static void use(Object bean) throws Exception {
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        if (bean instanceof RestTemplate template) {
            template.getForEntity(url, Void.class);
        } else if (bean instanceof RestClient client) {
            client.get().uri(url).retrieve().toBodilessEntity();
        } else if (bean instanceof WebClient client) {
            client.get().uri(url).retrieve().toBodilessEntity().block();
        } else if (bean instanceof ThreadPoolTaskExecutor executor) {
            assertThat(executor.submit(() -> "ran").get()).isEqualTo("ran");
        } else if (bean instanceof RetryTemplate retry) {
            int retries = retry.execute(attempt -> {
                Assert.state(attempt.getRetryCount() == 2, "Not yet");
                return attempt.getRetryCount();
            });
            assertThat(retries).isEqualTo(2);
        }
    }

    @RestController
    static class Hello {

        @GetMapping("/hello")
        String hello() {
            return "hello";
        }
    }
}
