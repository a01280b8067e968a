package io.github.deadline.it.clients;

import static io.github.deadline.it.clients.Budgets.AMPLE;
import static io.github.deadline.it.clients.Budgets.MARGIN;
import static io.github.deadline.it.clients.Budgets.SHORT;
import static io.github.deadline.it.clients.Budgets.assertCut;
import static io.github.deadline.it.clients.Budgets.assertCutAfter;
import static io.github.deadline.it.clients.Budgets.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.it.clients.Callee.Endpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What holds for every client on every transport. */
@Execution(ExecutionMode.CONCURRENT)
class ClientMatrixIT {

    private static final Duration GRACED = SHORT.plusMillis(Matrix.WRITE_GRACE_MILLIS);

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}")
    @MethodSource("io.github.deadline.it.clients.Matrix#all")
    @interface EveryClient {}

    @EveryClient
    void theBudgetReplacesAnEarlierHeader(Client client) {
        Endpoint callee = client.callee().that(Callee.answers());

        assertThat(within(AMPLE, () -> client.get(callee.uri()))).isEqualTo("done");

        assertThat(callee.lastVisit().budgetMillis()).isBetween(50_000L, 59_995L);
        assertThat(callee.lastVisit().http2() || !client.is("h2"))
                .as("HTTP/2 where meant")
                .isTrue();
    }

    @EveryClient
    void withNoDeadlineTheRequestIsAsTheApplicationMadeIt(Client client) {
        Endpoint callee = client.callee().that(Callee.answers());

        client.get(callee.uri());
        client.post(callee.uri(), new Zeros(10));

        assertThat(callee.visits().get(0).budgets()).containsExactly(Client.STALE_BUDGET);
        assertThat(callee.visits().get(1).budgets()).isEmpty();
    }

    @EveryClient
    void aSpentBudgetSendsNothing(Client client) {
        Endpoint callee = client.callee().that(Callee.answers());

        assertThatThrownBy(() -> within(Duration.ZERO, () -> client.get(callee.uri())))
                .isInstanceOfAny(ResourceAccessException.class, WebClientRequestException.class)
                .hasCauseInstanceOf(DeadlineExceededException.class);

        assertThat(callee.visits()).isEmpty();
    }

    @EveryClient
    void aStallIsCutAndTheNextCallWorks(Client client) {
        Endpoint callee = client.callee().that(Callee.stalls());

        assertThat(assertCut(() -> client.get(callee.uri())))
                .isInstanceOfAny(ResourceAccessException.class, WebClientRequestException.class);

        assertClosed(callee);
        assertThat(callee.visits()).hasSize(1);
        assertThat(client.get(client.callee().that(Callee.answers()).uri())).isEqualTo("done");
    }

    @EveryClient
    void aStallInTheBodyIsAnErrorAndNoShortSuccess(Client client) {
        Endpoint callee = client.callee().that(Callee.stallsInTheBody());

        assertThat(assertCut(() -> client.get(callee.uri()))).isInstanceOf(client.failure());

        assertClosed(callee);
    }

    @EveryClient
    void aDrippingBodyIsCut(Client client) {
        Endpoint callee = client.callee().that(Callee.drips());

        assertThat(assertCut(() -> client.get(callee.uri()))).isInstanceOf(client.failure());

        assertClosed(callee);
    }

    @EveryClient
    void aRedirectIsWithinTheSameLimit(Client client) {
        Endpoint target = client.callee().that(Callee.stalls());
        Endpoint first = client.callee().that(Callee.redirectsAfter(Duration.ofMillis(50), target));

        assertCut(() -> client.get(first.uri()));

        assertClosed(target);
    }

    @EveryClient
    void aResetStaysTheErrorThatItIs(Client client) {
        Endpoint callee = client.callee().that(Callee.resets());

        assertThatThrownBy(() -> within(AMPLE, () -> client.get(callee.uri())))
                .isInstanceOf(client.failure())
                .matches(failure -> !Deadlines.isExceeded(failure));
    }

    /** Over TLS it is the handshake that stalls. */
    @EveryClient
    void anUploadThatNobodyReadsIsCut(Client client) throws IOException {
        try (ServerSocket deaf = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            URI uri = URI.create(client.callee().scheme() + "://127.0.0.1:" + deaf.getLocalPort());

            assertCutAfter(GRACED, () -> client.post(uri, new Zeros(1L << 40)));

            if (client.connectsForItsPool()) {
                return;
            }
            try (Socket accepted = deaf.accept()) {
                accepted.setSoTimeout((int) MARGIN.toMillis());
                assertThat(accepted.getInputStream().transferTo(OutputStream.nullOutputStream()))
                        .isLessThan(100_000_000);
            } catch (SocketException reset) {
                assertThat(reset).hasMessageContaining("reset");
            }
        }
    }

    @EveryClient
    void aWriteIsAwaitedForTheGraceButForwardsTheRealRemainder(Client client) {
        Endpoint callee = client.callee().that(Callee.stalls());

        assertThat(assertCutAfter(GRACED, () -> client.post(callee.uri(), new Zeros(10))))
                .hasMessageContaining("the outcome is unknown");

        assertThat(callee.lastVisit().budgetMillis()).isLessThan(SHORT.toMillis());
        assertClosed(callee);
    }

    @EveryClient
    void aFinishedCallsTimerLeavesTheNextCallAlone(Client client) {
        Endpoint quick = client.callee().that(Callee.answers());
        Endpoint slow = client.callee().that(Callee.answersAfter(SHORT.plusMillis(300)));

        within(SHORT, () -> client.get(quick.uri()));

        assertThat(client.get(slow.uri())).isEqualTo("done");
        assertThat(slow.visits()).hasSize(1);
    }

    @EveryClient
    void anEventStreamOutlivesTheBudgetThroughALongSilence(Client client) {
        Endpoint callee = client.callee()
                .that((request, response) -> response.header("Content-Type", "text/event-stream")
                        .sendString(Flux.just("data:early")
                                .concatWith(Mono.just(" late\n\n")
                                        .delayElement(SHORT.plusMillis(300), Callee.eventLoop(request)))));

        assertThat(within(SHORT, () -> client.get(callee.uri()))).contains("early late");
    }

    @EveryClient
    void aCalleesExpiryIsTheUsualStatusException(Client client) {
        Endpoint expired = client.callee()
                .that((request, response) ->
                        response.status(504).header("Deadline-Exceeded", "sql").send());
        Endpoint proxy =
                client.callee().that((request, response) -> response.status(504).send());

        assertThatThrownBy(() -> within(AMPLE, () -> client.get(expired.uri())))
                .isInstanceOfAny(
                        HttpServerErrorException.GatewayTimeout.class, WebClientResponseException.GatewayTimeout.class)
                .matches(Deadlines::isExceeded);
        assertThatThrownBy(() -> within(AMPLE, () -> client.get(proxy.uri())))
                .matches(failure -> !Deadlines.isExceeded(failure));
    }

    private static void assertClosed(Endpoint callee) {
        assertThat(callee.visits()).isNotEmpty();
        assertThat(callee.lastVisit().closed()).as("the callee saw the close").succeedsWithin(MARGIN);
    }
}
