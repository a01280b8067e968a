package io.github.deadline.internal.policy.inbound;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;
import static io.github.deadline.internal.time.Nanos.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Forwarded;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class InboundPolicyTest {

    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final long NONE = -1;

    private final FakeClock clock = new FakeClock();
    private final List<String> ignored = new ArrayList<>();
    private BudgetRuntime runtime = BudgetRuntime.withDefaults(clock, new Events() {
        @Override
        public void headerIgnored(String header, String reason) {
            ignored.add(header + " " + reason);
        }
    });
    private boolean peerHidden;
    private InboundPolicy policy = policy();
    private boolean internal = true;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                                 | -1
            deadline-remaining-ms: 900 , 300,700                 | 300
            Deadline-Remaining-Ms: 900; grpc-timeout: 400m       | 400
            Connect-Timeout-Ms: 500; Expect-Within: 0.6          | 500
            X-YaTaxi-Client-TimeoutMs: soon, 800                 | 800
            Expect-Within: 0.1; Expect-Within-Enforced: False    | -1
            Expect-Within: 0.1; Expect-Within-Enforced: true     | 100
            grpc-timeout: 1S; Expect-Within-Enforced: false      | 1000
            grpc-timeout: 1S; Deadline-Enforce: false            | -1
            x-envoy-expected-rq-timeout-ms: 100                  | -1
            Deadline-Remaining-Ms: 900; X-Request-Start: 1893499199500 | 900
            """)
    void theSmallestValidEnforcedValueWins(String headers, long millis) {
        assertThat(remaining(open("GET /", headers == null ? new String[0] : headers.split("; "))))
                .isEqualTo(millis);
    }

    @Test
    void theDefaultServesRequestsWithoutABudgetAndTheMaximumCapsTheRest() {
        policy = policy("default-budget=2s", "max-budget=5s");

        assertThat(remaining(open("GET /"))).isEqualTo(2000);
        assertThat(remaining(open("GET /", "Deadline-Remaining-Ms: 4000"))).isEqualTo(4000);
        assertThat(remaining(open("GET /", "Deadline-Remaining-Ms: " + "9".repeat(40))))
                .isEqualTo(5000);
    }

    @Test
    void aWriteIsOwnedUpToWhateverPhaseTheExpiryNames() {
        InboundRequest inbound = open("POST /", "Deadline-Remaining-Ms: 100");
        inbound.budget().request().writes().declare();
        DeadlineExceededException borrowed = Expiries.refused(Phase.ARRIVAL, Duration.ofMillis(100), "no chance");

        Reply reply = inbound.giveUp(borrowed, borrowed);

        assertThat(reply.status()).isEqualTo(504);
        assertThat(reply.headers()).containsEntry("Deadline-Effects", "possible");
    }

    @Test
    void whereTheServerHidesThePeerNoForwardedRequestIsBelieved() {
        peerHidden = true;
        policy = policy();

        assertThat(remaining(open("GET /", "Deadline-Remaining-Ms: 100"))).isEqualTo(100);
        assertThat(remaining(open("GET /", "Deadline-Remaining-Ms: 100", "X-Forwarded-For: 10.0.0.1")))
                .isEqualTo(NONE);
        assertThat(remaining(open("GET /", "Deadline-Remaining-Ms: 100", "Forwarded: for=10.0.0.1")))
                .isEqualTo(NONE);
    }

    @Test
    void aMaximumAloneGivesNoDeadline() {
        policy = policy("max-budget=5s");

        assertThat(remaining(open("GET /"))).isEqualTo(NONE);
    }

    @Test
    void anAdvisoryBudgetIsForwardedAsOneAndLeavesTheServicesOwnInForce() {
        String[] advisory = {"Deadline-Remaining-Ms: 105", "Deadline-Enforce: false"};
        assertThat(open("GET /", advisory)
                        .budget()
                        .begin(StepRules.of(Phase.HTTP))
                        .forwarded())
                .isEqualTo(new Forwarded(100 * MILLISECOND, true));

        policy = policy("default-budget=2s");
        assertThat(remaining(open("GET /", advisory))).isEqualTo(2000);
    }

    @Test
    void theFirstMatchingRouteIsDefaultAndCap() {
        policy = policy(
                "max-budget=1s",
                "routes[0].pattern=reports/**",
                "routes[0].methods=get, Put",
                "routes[0].budget=30s",
                "routes[0].weight=4",
                "routes[1].pattern=/poll",
                "routes[1].exempt=true",
                "routes[2].pattern=/**",
                "routes[2].budget=3s");

        assertThat(remaining(open("GET /reports/1"))).isEqualTo(30_000);
        assertThat(remaining(open("HEAD /%72eports;v=1/1", "grpc-timeout: 1H"))).isEqualTo(30_000);
        assertThat(remaining(open("PUT /reports", "grpc-timeout: 9S"))).isEqualTo(9000);
        assertThat(remaining(open("POST /reports/1"))).isEqualTo(3000);
        assertThat(remaining(open("GET /poll", "grpc-timeout: 1S"))).isEqualTo(NONE);
        assertThat(remaining(open("GET /actuator", "grpc-timeout: 1S"))).isEqualTo(NONE);
        assertThat(remaining(open("GET /%zz", "grpc-timeout: 1H"))).isEqualTo(1000);
        assertThat(open("GET /reports/1").budget().request().weight()).isEqualTo(4);
    }

    @Test
    void aRoutesNameHoldsNothingThatACallerMadeUp() {
        policy = policy("routes[0].pattern=/reports/**");

        assertThat(open("GET /reports/17").budget().request().route()).isEqualTo("GET /reports/**");
        assertThat(open("BREW /reports/17").budget().request().route()).isEqualTo("OTHER /reports/**");
        assertThat(open("GET /elsewhere").budget().request().route()).isEqualTo("unmatched");
    }

    @Test
    void queueingHereOrAtAProxyIsChargedOnce() {
        policy = policy("headers.request-start=true", "headers.clock-skew=10ms");
        long queued = clock.nanoTime() - 100 * MILLISECOND;
        String budget = "Deadline-Remaining-Ms: 1000";

        assertThat(remaining(policy.open(call("GET /", budget), queued))).isEqualTo(900);
        assertThat(remaining(policy.open(call("GET /", budget, stamp(300) + "," + stampValue(200)), queued)))
                .isEqualTo(710);
        assertThat(remaining(policy.open(call("GET /", budget, stamp(-5000)), queued)))
                .isEqualTo(900);
        assertThat(remaining(open("GET /", budget, "X-Request-Start: t=12"))).isEqualTo(1000);
        assertThat(ignored).containsExactly("X-Request-Start malformed");
    }

    @Test
    void anInstantGetsTheSkewAllowanceAndIsNotChargedForQueueingAgain() {
        policy = policy("headers.absolute=X-Due", "headers.formats=x-envoy-expected-rq-timeout-ms");
        long queued = clock.nanoTime() - 100 * MILLISECOND;

        assertThat(remaining(policy.open(call("GET /", "X-Due: " + NOW.plusSeconds(1)), queued)))
                .isEqualTo(1050);
        assertThat(remaining(open("GET /", "x-envoy-expected-rq-timeout-ms: 70", "grpc-timeout: 1m")))
                .isEqualTo(70);
    }

    @ParameterizedTest
    @CsvSource({"internal, true, true", "internal, false, false", "all, false, true", "none, true, false"})
    void headersCountOnlyFromATrustedCaller(String trust, boolean inside, boolean believed) {
        policy = policy("trust=" + trust, "default-budget=2s");
        internal = inside;

        InboundRequest inbound = open("GET /", "Deadline-Remaining-Ms: 100", "Deadline-Attempt: 2, 3");

        assertThat(remaining(inbound)).isEqualTo(believed ? 100 : 2000);
        assertThat(inbound.budget().request().attempt()).isEqualTo(believed ? 3 : 1);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void ignoredHeadersAreAllCountedButSeldomLoggedAndNeverEchoed(CapturedOutput log) {
        for (boolean inside : new boolean[] {true, true, false, false}) {
            internal = inside;
            open("GET /", "grpc-timeout: <script>");
        }

        assertThat(ignored)
                .containsExactly(
                        "grpc-timeout malformed",
                        "grpc-timeout malformed",
                        "grpc-timeout untrusted",
                        "grpc-timeout untrusted");
        assertThat(log.getAll())
                .containsOnlyOnce("malformed value")
                .containsOnlyOnce("deadline.server.trust")
                .doesNotContain("script");
    }

    @Test
    void observeModeAdmitsEverything() {
        runtime = TestBudgets.observing(clock);
        policy = policy("routes[0].pattern=/**", "routes[0].min-budget=1s");
        InboundRequest inbound = open("GET /", "Deadline-Remaining-Ms: 0");

        inbound.admit();

        assertThat(remaining(inbound)).isEqualTo(NONE);
    }

    @ParameterizedTest
    @CsvSource({"-5, 504", "0, 504", "499, 503"})
    void aRequestTurnedAwayOnArrivalHadNoEffectEvenOnAProtectedRoute(int millis, int status) {
        policy = policy("routes[0].pattern=/**", "routes[0].min-budget=500ms", "routes[0].protected=true");
        InboundRequest inbound = open("POST /", "Deadline-Remaining-Ms: " + millis);

        DeadlineExceededException expiry = catchThrowableOfType(DeadlineExceededException.class, inbound::admit);
        Reply reply = inbound.giveUp(expiry, expiry);

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.headers())
                .containsEntry("Deadline-Exceeded", "arrival")
                .containsEntry("Deadline-Effects", "none");
    }

    @ParameterizedTest
    @CsvSource({
        "GET,  false, false, 504, none",
        "GET,  true,  false, 503, none",
        "GET,  false, true,  504, possible",
        "POST, false, false, 504, none",
        "POST, true,  false, 504, none",
        "POST, false, true,  504, possible"
    })
    void theReplySaysWhatMayHaveHappened(String method, boolean refusal, boolean writing, int status, String effects) {
        InboundRequest inbound = open(method + " /", "Deadline-Remaining-Ms: 100");
        inbound.enterHandler();
        if (writing) {
            inbound.budget().request().writes().started();
        }
        DeadlineExceededException expiry = refusal
                ? Expiries.refused(Phase.POOL, Duration.ofMillis(100), "no chance")
                : Expiries.expired(Phase.POOL, Duration.ofMillis(100), "", null);

        Reply reply = inbound.giveUp(expiry, expiry);

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.headers()).containsEntry("Deadline-Effects", effects);
        assertThat(reply.headers().containsKey("Retry-After")).isEqualTo(status == 503);
        assertThat(reply.headers().get("Deadline-Method")).isEqualTo(method.equals("GET") ? method : null);
    }

    @Test
    void workLeftBehindStaysExpiredOnlyIfItsRequestWasGivenUp() {
        InboundRequest answered = open("GET /", "Deadline-Remaining-Ms: 100");
        InboundRequest givenUp = open("GET /", "Deadline-Remaining-Ms: 100");
        DeadlineExceededException expiry = Expiries.refused(Phase.POOL, Duration.ofMillis(100), "no chance");

        answered.finish(200);
        givenUp.finish(givenUp.giveUp(expiry, expiry).status());

        assertThat(remaining(answered)).isEqualTo(NONE);
        assertThat(remaining(givenUp)).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            routes[0].budget=1s                                                  | 'pattern' must be a path
            routes[0].pattern=/a/{                                               | invalid pattern /a/{
            routes[0].pattern=/a; routes[0].methods=GTE                          | 'methods' must list HTTP methods
            routes[0].pattern=/a; routes[0].weight=0                             | 'weight' must be at least 1
            routes[0].pattern=/a; routes[0].budget=1s; routes[0].min-budget=2s   | 'min-budget' must be shorter
            routes[0].pattern=/a; routes[0].budget=1s; routes[0].exempt=true     | 'budget' must not be set
            headers.formats=rfc-3339                                             | 'formats' must hold durations
            headers.absolute=X Due                                               | 'absolute' must be a header name
            """, quoteCharacter = '"')
    void aWrongSettingIsNamed(String settings, String message) {
        assertThatThrownBy(() -> policy(settings.split("; "))).hasStackTraceContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"100, OWN_CODE", "950, NOTHING_TO_CUT"})
    void aLateReadBlamesItsOwnCodeOnlyIfThatTookMostOfTheTime(long queuedMillis, FinishReason reason) {
        InboundRequest inbound = open("GET /a", "Deadline-Remaining-Ms:1000");
        RequestState request = inbound.budget().request();
        clock.advanceMillis(queuedMillis);
        request.leftQueue("tasks", request.arrivalNanos());
        clock.advanceMillis(1_200 - queuedMillis);

        inbound.finish(200);

        assertThat(request.setbacks().reasonForLateness()).isEqualTo(reason);
    }

    private InboundPolicy policy(String... settings) {
        String[] keys = Stream.of(settings).map(setting -> "server." + setting).toArray(String[]::new);
        return new InboundPolicy(
                TestSettings.bind(keys).server(), runtime, "/actuator"::equals, InstantSource.fixed(NOW), peerHidden);
    }

    private InboundRequest open(String requestLine, String... headers) {
        return policy.open(call(requestLine, headers), null);
    }

    private HttpCall call(String requestLine, String... headers) {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Stream.of(headers).map(header -> header.split(":", 2)).forEach(pair -> byName.put(pair[0], pair[1]));
        String[] words = requestLine.split(" ");
        return new FakeCall(words[0], words[1], byName, internal, null, false);
    }

    private long remaining(InboundRequest inbound) {
        long nanos = inbound.budget().remainingAt(clock.nanoTime());
        return nanos == UNLIMITED ? NONE : nanos / MILLISECOND;
    }

    private static String stamp(long ageMillis) {
        return "X-Request-Start: " + stampValue(ageMillis);
    }

    private static String stampValue(long ageMillis) {
        return "t=" + (NOW.toEpochMilli() - ageMillis);
    }

    record FakeCall(
            String method,
            String path,
            Map<String, String> headers,
            boolean isInternal,
            String handlerPattern,
            boolean hasResponseBegun)
            implements HttpCall {

        @Override
        public String header(String name) {
            return headers.get(name);
        }
    }
}
