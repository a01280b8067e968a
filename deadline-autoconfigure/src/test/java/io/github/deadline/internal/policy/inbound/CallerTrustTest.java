package io.github.deadline.internal.policy.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import io.github.deadline.internal.integration.servlet.DeadlineFilter;
import io.github.deadline.internal.integration.webflux.CallerAddresses;
import io.github.deadline.internal.integration.webflux.DeadlineWebFilter;
import io.github.deadline.internal.integration.webflux.ExchangeReplies;
import io.github.deadline.internal.support.servlet.ServletReplies;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.RunningApp;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import jakarta.servlet.GenericServlet;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ApplicationContext;
import org.springframework.mock.http.server.reactive.MockServerHttpRequest;
import org.springframework.mock.http.server.reactive.MockServerHttpResponse;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.filter.ForwardedHeaderFilter;
import org.springframework.web.server.adapter.ForwardedHeaderTransformer;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/** Boot's forwarded-header strategies each rewrite the peer's address and hide headers in their own way. */
class CallerTrustTest {

    private static final String BUDGET = WebStackContract.BUDGET;

    private static final List<String> INSIDE = List.of(
            "Accept: */*",
            "X-Forwarded-For: 10.0.0.1, 192.168.0.2",
            "X-Forwarded-For: fd00::1",
            "Forwarded: for=\"[::1]:4711\", for=10.0.0.1");

    private static final List<String> OUTSIDE = List.of(
            "X-Forwarded-For: 203.0.113.7",
            "X-Forwarded-For: 10.0.0.1, 203.0.113.7",
            "X-Forwarded-For: 203.0.113.7, 10.0.0.1",
            "X-Forwarded-For: 10.0.0.1\nX-Forwarded-For: 203.0.113.7",
            "X-Forwarded-For: fd00::1, 2001:db8::1",
            "X-Forwarded-For: localhost",
            "Forwarded: for=10.0.0.1, for=\"[2001:db8::1]:4711\"",
            "Forwarded: for=10.0.0.1\nX-Forwarded-For: 203.0.113.7",
            "Forwarded: for=203.0.113.7\nX-Forwarded-For: 10.0.0.1");

    private final InboundPolicy policy = new InboundPolicy(
            TestSettings.bind().server(),
            TestBudgets.runtime(new FakeClock()),
            path -> false,
            InstantSource.system(),
            false);

    @ParameterizedTest
    @CsvSource({
        "SERVLET, none",
        "SERVLET, native",
        "SERVLET, framework",
        "REACTIVE, none",
        "REACTIVE, native",
        "REACTIVE, framework"
    })
    void onePublicHopMakesTheCallerUntrusted(WebApplicationType stack, String strategy) throws Exception {
        try (RunningApp app = new RunningApp(
                stack,
                List.of(Handlers.Common.class),
                "server.forward-headers-strategy=" + strategy,
                "spring.main.lazy-initialization=true")) {
            for (String headers : INSIDE) {
                assertThat(remaining(app, headers)).as(headers).isEqualTo("250");
            }
            for (String headers : OUTSIDE) {
                assertThat(remaining(app, headers)).as(headers).isEqualTo("none");
            }
        }
    }

    // A real peer can only be loopback here, so the tests below give the peer's address to mock requests.

    @ParameterizedTest
    @CsvSource({"10.0.0.9, 504", "203.0.113.7, 200", "2001:db8:0:0:0:0:0:1, 200"})
    void aServletPeerCannotPassForPrivateByForwardingForAPrivateAddress(String peer, int status) throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest("GET", "/");
        request.setRemoteAddr(peer);
        request.addHeader("X-Forwarded-For", "10.0.0.1");
        request.addHeader(BUDGET, "0");
        MockHttpServletResponse response = new MockHttpServletResponse();

        new MockFilterChain(
                        mock(GenericServlet.class),
                        new ForwardedHeaderFilter(),
                        new DeadlineFilter(
                                policy,
                                new ServletReplies(new ProblemWriter(problem -> {}), null, null),
                                (in, out, chain) -> chain.doFilter(in, out),
                                false))
                .doFilter(request, response);

        assertThat(response.getStatus()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.9, 10.0.0.9, true",
        "203.0.113.7, 10.0.0.9, false",
        "2001:db8::1, ::1, false",
        "10.0.0.1, 203.0.113.7, false"
    })
    void norCanAWebFluxPeerWhoeverRewritesItsAddress(String reported, String connected, boolean trusted) {
        HttpServerRequest netty = mock(HttpServerRequest.class);
        when(netty.connectionRemoteAddress()).thenReturn(new InetSocketAddress(connected, 4711));
        MockServerHttpRequest plain = MockServerHttpRequest.get("http://shop/")
                .remoteAddress(new InetSocketAddress(reported, 4711))
                .header("X-Forwarded-For", "10.0.0.1")
                .header(BUDGET, "0")
                .build();
        MockServerHttpRequest request = spy(plain);
        doReturn(netty).when(request).getNativeRequest();
        MockServerHttpResponse response = new MockServerHttpResponse();

        WebHttpHandlerBuilder.webHandler(exchange -> Mono.empty())
                .filter(new DeadlineWebFilter(
                        policy,
                        new ExchangeReplies(new ProblemWriter(problem -> {}), null, mock(ApplicationContext.class)),
                        (exchange, chain) -> chain.filter(exchange),
                        false))
                .forwardedHeaderTransformer(new ForwardedHeaderTransformer())
                .httpHandlerDecorator(new CallerAddresses())
                .build()
                .handle(request, response)
                .block();

        assertThat(response.getHeaders().containsKey("Deadline-Exceeded")).isEqualTo(trusted);
    }

    private static String remaining(RunningApp app, String headers) throws Exception {
        return app.send("GET /remaining", (headers + "\n" + BUDGET + ": 250").split("\n|: "))
                .body();
    }
}
