package io.github.deadline.it.clients;

import static io.github.deadline.it.clients.Budgets.AMPLE;
import static io.github.deadline.it.clients.Budgets.MARGIN;
import static io.github.deadline.it.clients.Budgets.assertCut;
import static io.github.deadline.it.clients.Budgets.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import io.github.deadline.it.clients.Callee.Endpoint;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Mono;

/** Aborts that could block. Runs alone, because filling the sockets' buffers keeps the processors busy. */
@Isolated
class BlockedAbortsIT {

    private static final Duration UPLOAD_BUDGET = Duration.ofSeconds(5);

    private final RestClient apache = Matrix.restClient(new HttpComponentsClientHttpRequestFactory());

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void blockedTlsUploadsAreCutAndSoAreOtherCalls(String protocol) throws Exception {
        RestClient client = overTls(protocol);
        // One of the uploads then takes a kept socket.
        within(AMPLE, () -> get(client, Callee.SECURE.that(Callee.answers())));
        Endpoint deaf = Callee.SECURE.that((request, response) -> Mono.never());

        List<CompletableFuture<Throwable>> uploads = Stream.generate(() -> failureOf(() -> within(
                        UPLOAD_BUDGET,
                        () -> client.put()
                                .uri(deaf.uri())
                                .body(new Zeros(1L << 30))
                                .retrieve()
                                .toBodilessEntity())))
                .limit(10)
                .toList();

        for (CompletableFuture<Throwable> upload : uploads) {
            assertThat(upload).succeedsWithin(UPLOAD_BUDGET.plus(MARGIN)).matches(Deadlines::isExceeded, "an expiry");
        }
        assertThat(deaf.visits()).hasSize(10);
        assertCut(() -> get(apache, Callee.PLAIN.that(Callee.stalls())));
    }

    @Test
    void tlsSocketsAreStillKeptBetweenCalls() throws Exception {
        RestClient client = overTls("TLSv1.3");
        Set<Object> peers = ConcurrentHashMap.newKeySet();
        Endpoint noting = Callee.SECURE.that((request, response) -> {
            peers.add(request.remoteAddress());
            return response.header("Content-Length", "4").sendString(Mono.just("done"));
        });

        for (int call = 0; call < 3; call++) {
            assertThat(within(AMPLE, () -> get(client, noting))).isEqualTo("done");
        }

        assertThat(peers).hasSize(1);
    }

    @Test
    void jettyListenersThatBlockInAnAbortStallNeitherTheTimerNorOtherAborts() throws Exception {
        CountDownLatch blocked = new CountDownLatch(10);
        CompletableFuture<Void> release = new CompletableFuture<>();
        HttpClient jetty = new HttpClient() {
            @Override
            public Request newRequest(URI uri) {
                return super.newRequest(uri).onResponseFailure((response, failure) -> {
                    blocked.countDown();
                    release.join();
                });
            }
        };
        RestClient client = Matrix.restClient(new JettyClientHttpRequestFactory(jetty));
        within(AMPLE, () -> get(client, Callee.PLAIN.that(Callee.answers())));
        Endpoint stalling = Callee.PLAIN.that(Callee.stalls());
        try {
            for (int call = 0; call < 10; call++) {
                var unused = failureOf(() -> within(Duration.ofSeconds(2), () -> get(client, stalling)));
            }
            await().until(() -> blocked.getCount() == 0);

            assertCut(() -> get(apache, stalling));
        } finally {
            release.complete(null);
            jetty.stop();
        }
    }

    private static RestClient overTls(String protocol) throws Exception {
        SSLContext context = SSLContext.getInstance(protocol);
        context.init(null, Tls.BUNDLE.getManagers().getTrustManagers(), null);
        SSLSocketFactory sockets = context.getSocketFactory();
        return Matrix.restClient(new SimpleClientHttpRequestFactory() {
            @Override
            protected void prepareConnection(HttpURLConnection connection, String method) throws IOException {
                super.prepareConnection(connection, method);
                ((HttpsURLConnection) connection).setSSLSocketFactory(sockets);
            }
        });
    }

    private static String get(RestClient client, Endpoint endpoint) {
        return client.get().uri(endpoint.uri()).retrieve().body(String.class);
    }

    private static CompletableFuture<Throwable> failureOf(Supplier<?> call) {
        return CompletableFuture.supplyAsync(() -> catchThrowable(call::get), task -> new Thread(task).start());
    }
}
