package io.github.deadline.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.internal.policy.admission.Admission;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.properties.DeadlineProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Settings as people type them give what clean ones give, or stop start-up with the key and the cause. */
class TypedSettingsTest {

    private static final String CLEAN = """
        deadline:
          mode: observe
          server:
            default-budget: 3s
            headers.formats: [grpc-timeout, expect-within]
            routes:
              - pattern: /reports/**
                methods: [GET, HEAD]
                min-budget: 500ms
              - pattern: /checkout
                protected: true
          dependencies:
            inventory:
              hosts: [inventory.internal, "stock:8080"]
              read-only: true
              retry.max-retries: 2
        """;

    private static final String ORDER_SERVICE = "deadline.dependencies.%s: {hosts: [orders], timeout: 1s}";

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class,
                    DeadlineAdmissionAutoConfiguration.class,
                    DeadlineResilience4jAutoConfiguration.class));

    @Test
    void otherSpellingsInYaml() {
        assertThat(bound(yaml("""
            deadline:
              mode: OBSERVE
              server:
                defaultBudget: 3000
                headers:
                  formats: GRPC_TIMEOUT, Expect-Within
                routes:
                  - pattern: " /reports/** "
                    methods: get, Head
                    min_budget: PT0.5S
                  - {pattern: /checkout, protected: yes}
              dependencies:
                inventory: {hosts: "inventory.internal, stock:8080", readOnly: on, retry: {max-retries: "2"}}
            """))).isEqualTo(bound(yaml(CLEAN)));
    }

    @Test
    void aPropertiesFile() {
        assertThat(bound(file(new PropertiesPropertySourceLoader(), """
            deadline.mode = Observe
            deadline.server.default-budget=PT3S
            deadline.server.headers.formats=grpc-timeout,expect-within
            deadline.server.routes[0].pattern=/reports/**
            deadline.server.routes[0].methods=GET,HEAD
            deadline.server.routes[0].min-budget: 500
            deadline.server.routes[1].pattern=/checkout
            deadline.server.routes[1].protected=TRUE
            deadline.dependencies.inventory.hosts[0]=inventory.internal
            deadline.dependencies.inventory.hosts[1]=stock:8080
            deadline.dependencies.inventory.read-only=true
            deadline.dependencies.inventory.retry.max-retries=2
            """.replace("\n", "\r\n"))))
                .isEqualTo(bound(yaml(CLEAN)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "_"})
    void environmentVariablesWithOrWithoutAnUnderscoreBetweenWords(String gap) {
        assertThat(bound(variables(runner, """
            DEADLINE_MODE=observe
            DEADLINE_SERVER_DEFAULT-BUDGET=3S
            DEADLINE_SERVER_MAX-BUDGET=
            DEADLINE_SERVER_HEADERS_FORMATS=grpc-timeout,expect-within
            DEADLINE_SERVER_ROUTES_0_PATTERN=/reports/**
            DEADLINE_SERVER_ROUTES_0_METHODS=GET,HEAD
            DEADLINE_SERVER_ROUTES_0_MIN-BUDGET=500ms
            DEADLINE_SERVER_ROUTES_1_PATTERN=/checkout
            DEADLINE_SERVER_ROUTES_1_PROTECTED=true
            DEADLINE_DEPENDENCIES_INVENTORY_HOSTS_0=inventory.internal
            DEADLINE_DEPENDENCIES_INVENTORY_HOSTS_1_=stock:8080
            DEADLINE_DEPENDENCIES_INVENTORY_READ-ONLY=true
            DEADLINE_DEPENDENCIES_INVENTORY_RETRY_MAX-RETRIES=2
            """.replaceAll("(?<=[A-Z])-(?=[A-Z])", gap))))
                .isEqualTo(bound(yaml(CLEAN)));
    }

    @ParameterizedTest
    @CsvSource({"order-service, ORDERSERVICE", "order-service, ORDER_SERVICE", "orderService, ORDERSERVICE"})
    void aVariableChangesADependencyThatAFileNames(String name, String inVariable) {
        var settings = bound(
                variables(yaml(ORDER_SERVICE.formatted(name)), "DEADLINE_DEPENDENCIES_" + inVariable + "_TIMEOUT=2s"));

        assertThat(settings.dependencies()).containsOnlyKeys(name);
        assertThat(settings.dependencies().get(name).timeout()).isEqualTo(Duration.ofSeconds(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Stock.Internal", " stock.internal ", "stock.internal:80", "HTTP://STOCK.internal/"})
    void hostsInAnyFormNameTheSameDependency(String host) {
        yaml("deadline.dependencies.inventory.hosts: ['" + host + "']")
                .run(app -> assertThat(app.getBean(Dependencies.class)
                                .at(URI.create("http://stock.INTERNAL/seats"))
                                .name())
                        .isEqualTo("inventory"));
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "'True ', 1", "yes, 1", "on, 1", "1, 1", "FALSE, 0", "no, 0", "off, 0", "0, 0"})
    void switchesTakeEveryWordThatOtherFlagsTake(String word, int beans) {
        variables(runner, "DEADLINE_ENABLED=" + word)
                .run(app ->
                        assertThat(app.getBeanNamesForType(BudgetRuntime.class)).hasSize(beans));
        variables(runner, "DEADLINE_ADMISSION_ENABLED=" + word)
                .run(app -> assertThat(app.getBeanNamesForType(Admission.class)).hasSize(beans));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deadline:",
                "deadline.server:",
                "deadline.server.routes:",
                "deadline.server.routes: []",
                "deadline.server.max-budget:",
                "deadline.server.max-budget: ${UNSET:}",
                "deadline.server.max-waiting:",
                "deadline.mode:",
                "deadline.enabled:",
                "deadline.dependencies:",
                "deadline.dependencies: {}"
            })
    void aKeyOrSectionWithNoValueHasItsDefault(String text) {
        assertThat(bound(yaml(text))).isEqualTo(bound(runner));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        deadline.enabled: ture                             | deadline.enabled                | ture
        deadline.mood:                                     | deadline.mood                   | unbound
        deadline.mode: enforced                            | deadline.mode                   | enforced
        deadline.server.default-budget: 3 seconds          | deadline.server.default-budget  | not a valid duration
        deadline.server.default-budget: 1.5s               | deadline.server.default-budget  | not a valid duration
        deadline.server.default-budget: 0                  | default-budget                  | longer than 0
        deadline.server.default-bugdet: 3s                 | deadline.server.default-bugdet  | unbound
        deadline.server.routes: [{pattern: /a, bugdet: 1}] | deadline.server.routes[0].bugdet| unbound
        deadline.server.routes: [{pattern: /a, methods: G}]| deadline.server.routes[0]       | HTTP methods
        deadline.dependencies.stock.read-only: ture        | deadline.dependencies.stock     | true, false or a list
        deadline.dependencies.stock.read-only: [true, /a]  | deadline.dependencies.stock     | true, false or a list
        deadline.dependencies.default.read-only: [/a/.*]   | dependencies.default.read-only  | regular expression
        deadline.dependencies.stock.share: 60              | deadline.dependencies.stock     | at most 1
        deadline.dependencies.stock.hosts: [a/b]           | deadline.dependencies.stock     | must hold hosts
        """)
    void aMistakeInAFileNamesItsKeyAndCause(String text, String key, String cause) {
        assertFails(yaml(text), key, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        server.routes: [{pattern: '${UNSET}'}]          | server.routes[0].pattern      | placeholder ${UNSET}
        idempotency.routes: [{pattern: '/a/${UNSET}'}]  | idempotency.routes[0].pattern | placeholder ${UNSET}
        idempotency.caller-headers: X-A, ${UNSET}       | idempotency.caller-headers    | placeholder ${UNSET}
        idempotency.caller-headers: [X-A, '${UNSET}']   | idempotency.caller-headers[1] | placeholder ${UNSET}
        idempotency.caller-headers: [$UNSET]            | idempotency.caller-headers[0] | placeholder $UNSET
        idempotency.caller-headers: ['X-A, X-B']        | caller-headers                | must be a header name
        idempotency.ignored-headers: authorization      | ignored-headers               | only a principal
        idempotency.data-source: ${UNSET}               | idempotency.data-source       | placeholder ${UNSET}
        server.headers.absolute: '%UNSET%'              | server.headers.absolute       | placeholder %UNSET%
        server.default-budget: ${UNSET}                 | server.default-budget         | placeholder ${UNSET}
        dependencies.a.hosts: ['${UNSET}:80']           | dependencies.a.hosts[0]       | placeholder ${UNSET}
        dependencies.${UNSET}.timeout: 1s               | dependencies.${UNSET}         | in its name
        idempotency.retention: 86400                    | idempotency.retention         | Write 86400s
        idempotency.retention: ${UNSET:2592000}         | idempotency.retention         | needs a unit
        idempotency.lease: 60                           | idempotency.lease             | needs a unit
        idempotency.max-request-size: 10                | idempotency.max-request-size  | Write 10MB
        server.default-budget: 3                        | server.default-budget         | Write 3s
        server.routes: [{pattern: /a, budget: 30}]      | server.routes[0].budget       | needs a unit
        dependencies.a.timeout: 60                      | dependencies.a.timeout        | needs a unit
        dependencies.a.breaker.open-for: 300            | a.breaker.open-for            | needs a unit
        """)
    void aValueThatWouldBeMisreadNamesItsKeyAndCause(String text, String key, String cause) {
        assertFails(yaml("deadline." + text), key, cause);
    }

    @Test
    void millisecondsNeedNoUnitWhereTheyAreLikelyMeant() {
        assertThat(bound(yaml("""
            deadline:
              reserve: 10
              write-grace: 0
              server: {default-budget: 250, max-wait: 20}
              idempotency: {retention: 3600000, lease: 30000, max-request-size: 1048576}
            """))).isEqualTo(bound(yaml("""
            deadline:
              reserve: 10ms
              write-grace: 0s
              server: {default-budget: 250ms, max-wait: 20ms}
              idempotency: {retention: 1h, lease: 30s, max-request-size: 1MB}
            """)));
    }

    @Test
    void aVariableIsCheckedAsAFileIsAndHidesTheFilesMistake() {
        assertFails(variables(runner, "DEADLINE_IDEMPOTENCY_RETENTION=86400"), "retention", "needs a unit");
        var settings =
                bound(variables(yaml("deadline.idempotency.retention: ${UNSET}"), "DEADLINE_IDEMPOTENCY_RETENTION=2h"));
        assertThat(settings.idempotency().retention()).hasHours(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DEADLINE_SERVER_DEFAULTBUGDET",
                "DEADLINE_SERVER_ROUTES_0_BUGDET",
                "DEADLINE_DEPENDENCIES_INVENTORY_TIMEOUTS",
                "DEADLINE_DEPENDENCIES_ORDER_SERVICE_TIMEOUT"
            })
    void anUnknownVariableWithinASectionStopsStartUp(String name) {
        assertFails(variables(runner, "DEADLINE_SERVER_ROUTES_0_PATTERN=/a\n" + name + "=3s"), name, "No setting");
    }

    @Test
    void aVariableForOneKeyOfAListSaysThatTheListIsReplacedWhole() {
        assertFails(variables(yaml(CLEAN), "DEADLINE_SERVER_ROUTES_0_BUDGET=5s"), "routes[0]", "replaces the whole");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void variablesThatMayBelongToOthersDoNotStopStartUp(CapturedOutput log) {
        var settings = bound(variables(yaml("deadline.server.max-budget: ${DEADLINE_SERVER_CAP:1s}"), """
            DEADLINE_SERVER_CAP=4s
            DEADLINE_SERVER_SERVICE_HOST=10.0.0.1
            DEADLINE_SERVER_PORT_80_TCP_ADDR=10.0.0.1
            DEADLINE_WRITEGRAEC=1s
            """));

        assertThat(settings.server().maxBudget()).isEqualTo(Duration.ofSeconds(4));
        assertThat(log).contains("DEADLINE_WRITEGRAEC").doesNotContain("DEADLINE_SERVER");
    }

    private static void assertFails(ApplicationContextRunner runner, String key, String cause) {
        runner.run(
                app -> assertThat(app).getFailure().hasStackTraceContaining(key).hasStackTraceContaining(cause));
    }

    private static DeadlineProperties bound(ApplicationContextRunner runner) {
        AtomicReference<DeadlineProperties> settings = new AtomicReference<>();
        runner.run(app -> settings.set(app.getBean(DeadlineProperties.class)));
        return settings.get();
    }

    private ApplicationContextRunner yaml(String text) {
        return file(new YamlPropertySourceLoader(), text);
    }

    private ApplicationContextRunner file(PropertySourceLoader loader, String text) {
        return runner.withInitializer(app -> {
            try {
                loader.load("file", new ByteArrayResource(text.getBytes(UTF_8)))
                        .forEach(app.getEnvironment().getPropertySources()::addLast);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    private static ApplicationContextRunner variables(ApplicationContextRunner runner, String lines) {
        Map<String, Object> variables =
                lines.lines().map(line -> line.split("=", 2)).collect(toMap(pair -> pair[0], pair -> pair[1]));
        return runner.withInitializer(app -> app.getEnvironment()
                .getPropertySources()
                .replace("systemEnvironment", new SystemEnvironmentPropertySource("systemEnvironment", variables)));
    }
}
