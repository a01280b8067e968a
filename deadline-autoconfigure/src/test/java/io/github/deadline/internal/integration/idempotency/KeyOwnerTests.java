package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.Principal;
import java.sql.Connection;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Who gets a stored answer. Headers are written {@code Name: value}, joined by {@code &}. */
class KeyOwnerTests {

    private static ConfigurableApplicationContext app;
    private static OrdersApp orders;

    private final String key = UUID.randomUUID().toString();

    @BeforeAll
    static void startApp() throws Exception {
        TestDatabase database = TestDatabase.create(Engine.H2);
        try (Connection connection = database.connect()) {
            ScriptUtils.executeSqlScript(connection, new ClassPathResource("idempotency/format-1-h2.sql"));
            ScriptUtils.executeSqlScript(connection, new ClassPathResource("idempotency/format-1-callers-h2.sql"));
        }
        app = OrdersApp.on(database)
                .sources(Login.class)
                .run(
                        "--deadline.idempotency.create-table=false",
                        "--deadline.idempotency.caller-headers=X-Region",
                        "--deadline.idempotency.ignored-headers=X-Battery,theme");
        orders = app.getBean(OrdersApp.class);
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @BeforeEach
    void resetCount() {
        orders.runs.set(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        X-Api-Key: ann                             | X-Api-Key: bob
        X-Api-Key: ann                             |
                                                   | X-Api-Key: ann
        Cookie: who=ann                            | Cookie: who=bob
        Cookie: who={"name": "ann"}                | Cookie: who={"name": "bob"}
        X-Wibble: ann                              | X-Wibble: bob
        X-Forwarded-User: ann                      | X-Forwarded-User: bob
        Cf-Access-Jwt-Assertion: ann               | Cf-Access-Jwt-Assertion: bob
        Authorization: Bearer 1                    | Authorization: Bearer 2
        Authorization: Bearer 1                    |
        Cookie: JSESSIONID=1                       | Cookie: JSESSIONID=2
        Authorization: Key 1 & X-Wibble: ann       | Authorization: Key 1 & X-Wibble: bob
        Authorization: Key 1 & Cookie: JSESSIONID=1| Authorization: Key 1 & Cookie: JSESSIONID=2
        Authorization: User gate 1 & X-User-Id: 1  | Authorization: User gate 1 & X-User-Id: 2
        Authorization: User gate 1 & X-Api-Key: 1  | Authorization: User gate 1 & X-Api-Key: 2
        Authorization: User gate 1 & Cookie: jwt=1 | Authorization: User gate 1 & Cookie: jwt=2
        X-Token: User admin 1 & X-Tenant: north    | X-Token: User admin 1 & X-Tenant: south
        """)
    void whatMayBeAnotherCallerIsNeitherReplayedNorRun(String first, String second) {
        var answer = order(key, first);

        assertInDoubt(order(key, second));
        assertThat(order(key, first).body()).isEqualTo(answer.body()).isEqualTo("ticket 1");
        assertThat(orders.runs).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Authorization: User ann 1 & X-Wibble: 1    | Authorization: User ann 2 & X-Wibble: 2
        X-Token: User ann 1 & Cookie: JSESSIONID=1 | X-Token: User ann 2 & Cookie: JSESSIONID=2
        X-Api-Key: ann & traceparent: 1            | x-api-key: ann & traceparent: 2 & X-B3-SpanId: 2
        X-Api-Key: ann & X-Request-Id: 1           | X-Api-Key: ann & X-Request-Id: 2 & Deadline-Attempt: 2
        X-Api-Key: ann & X-Forwarded-For: 10.0.0.1 | X-Api-Key: ann & X-Forwarded-For: 10.0.0.2 & User-Agent: new
        Cookie: who=ann; _ga_X1=1; lang=en         | Cookie: lang=en; _ga_X1=2; who=ann; AWSALB=2
        Cookie: JSESSIONID=1; _gid=1               | Cookie: JSESSIONID=1; _gid=2
        Authorization: Bearer 1 & X-Csrf-Token: 1  | Authorization: Bearer 1 & X-Csrf-Token: 2
        X-Client-Port: 1 & X-Azure-ClientIP: ::1   | X-Client-Port: 2 & X-Azure-ClientIP: ::2
        X-Battery: 9 & Cookie: theme=dark          | X-Battery: 8 & Cookie: theme=light
        """)
    void theSameCallersRetryIsReplayed(String first, String second) {
        order(key, first);
        var retry = order(key, second);

        assertThat(retry.body()).isEqualTo("ticket 1");
        assertThat(retry.headers().allValues("Idempotent-Replayed")).containsExactly("true");
        assertThat(orders.runs).hasValue(1);
    }

    @Test
    void aMeshsCallerIsItsWorkloadAndNotItsReplica() {
        String peer = "X-Forwarded-Client-Cert: By=spiffe://shop/orders;Hash=%s;Subject=\"\";URI=%s";
        order(key, peer.formatted("a1", "spiffe://shop/web"));
        order("bare" + key, peer.formatted("a1", ""));

        assertThat(order(key, peer.formatted("b2", "spiffe://shop/web")).body()).isEqualTo("ticket 1");
        assertInDoubt(order(key, peer.formatted("a1", "spiffe://shop/mail")));
        assertInDoubt(order("bare" + key, peer.formatted("b2", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Authorization: User ann 1                 | Authorization: User bob 1
        Authorization: Bearer 1 & X-Region: north | Authorization: Bearer 2 & X-Region: south
        """)
    void callersThatSurelyDifferEachHaveTheKey(String first, String second) {
        order(key, first);

        assertThat(order(key, second).body()).isEqualTo("ticket 2");
        assertThat(order(key, first).body()).isEqualTo("ticket 1");
    }

    @Test
    void aFreedKeyIsFreeForARefreshedTokenToo() {
        assertThat(send(post("/nowhere", key, "Authorization: Bearer 1").header("X-Stop", "interceptor"))
                        .statusCode())
                .isEqualTo(429);

        assertThat(send(post("/nowhere", key, "Authorization: Bearer 2")).statusCode())
                .isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        old-principal | ticket 1 | Authorization: User ann 2
        old-token     | ticket 2 | Authorization: Bearer 1 & traceparent: 2 & X-Wibble: 1
        old-session   | ticket 3 | Cookie: JSESSIONID=1; lang=en
        old-region    | ticket 4 | X-Region: north
        old-nobody    | ticket 7 | Cookie: _ga=1
        """)
    void aRowWithNoCluesIsReplayedToTheCallerThatItsIdNames(String oldKey, String answer, String headers) {
        assertThat(order(oldKey, headers).body()).isEqualTo(answer);
        assertThat(orders.runs).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        old-api-key   | X-Api-Key: ann
        old-api-key   | X-Api-Key: bob
        old-cookie    | Cookie: who=bob
        old-token     | Authorization: Bearer 1 & X-Api-Key: bob
        old-principal | Authorization: User ann 1 & X-Tenant: south
        old-nobody    | Authorization: Bearer 1
        """)
    void aRowWithNoCluesIsNeitherReplayedNorRunWhereItsIdLeavesDoubt(String oldKey, String headers) {
        assertInDoubt(order(oldKey, headers));
        assertThat(orders.runs).hasValue(0);
    }

    @Test
    void aBodyOnDiskHasTheFingerprintThatItHadInMemory() {
        var retry = send(OrdersApp.post(app, "/empty", "old-large", "x".repeat(2_000_000)));

        assertThat(retry.statusCode()).isEqualTo(204);
        assertThat(orders.runs).hasValue(0);
    }

    /** During a rolling deploy, the earlier release must find this release's rows. */
    @Test
    void aNewRowHasTheIdAndFingerprintThatTheEarlierReleaseGaveIt() {
        JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
        String oldRow = "FROM deadline_idempotency WHERE body = STRINGTOUTF8('ticket 2') AND expires_at > 4e12";
        var old = jdbc.queryForMap("SELECT id, fingerprint " + oldRow);
        jdbc.update("CREATE TABLE aside AS SELECT * " + oldRow);
        jdbc.update("DELETE " + oldRow);
        try {
            order("old-token", "Authorization: Bearer 1");

            assertThat(jdbc.queryForMap("SELECT id, fingerprint FROM deadline_idempotency WHERE id = ?", old.get("id")))
                    .isEqualTo(old);
        } finally {
            jdbc.update("MERGE INTO deadline_idempotency SELECT * FROM aside");
        }
    }

    private static HttpResponse<String> order(String key, String headers) {
        return send(post("/orders", key, headers));
    }

    private static HttpRequest.Builder post(String path, String key, String headers) {
        HttpRequest.Builder request = OrdersApp.post(app, path, key, "ticket");
        for (String header : headers == null ? new String[0] : headers.split(" & ")) {
            request.header(header.split(": ", 2)[0], header.split(": ", 2)[1]);
        }
        return request;
    }

    private static void assertInDoubt(HttpResponse<String> reply) {
        assertThat(reply.body()).contains("\"reason\":\"caller-differs\"").doesNotContain("ticket");
        assertThat(reply.statusCode()).isEqualTo(409);
        assertThat(reply.headers().firstValue("Deadline-Retry")).hasValue("no");
    }

    /** Takes {@code User ann 1} for a token of the principal ann. */
    static class Login implements WebMvcConfigurer {

        @Bean
        Filter tokenFilter() {
            return (request, response, chain) -> chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public Principal getUserPrincipal() {
                            String token = getHeader(getHeader("X-Token") != null ? "X-Token" : "Authorization");
                            return token != null && token.startsWith("User ") ? () -> token.split(" ")[1] : null;
                        }
                    },
                    response);
        }

        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            new KeyedRequestTests.Guards().addInterceptors(registry);
        }
    }
}
