package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineListener;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** All of a module's tests share one running {@code CloudApp}, which each web stack defines for itself. */
@SpringBootTest(classes = CloudApp.class, webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@ActiveProfiles("cloud")
@Import(CloudTest.ExpiredRoutes.class)
abstract class CloudTest {

    static final String BUDGET = "Deadline-Remaining-Ms";
    static final String SHORT = Long.toString(Backend.BUDGET_MILLIS);
    static final String AMPLE = "20000";

    static final HttpClient CALLER =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @LocalServerPort
    int port;

    @DynamicPropertySource
    static void backend(DynamicPropertyRegistry properties) {
        properties.add("backend", Backend::url);
        for (String service : List.of("stock", "rationed", "media")) {
            properties.add("spring.cloud.discovery.client.simple.instances." + service + "[0].uri", Backend::url);
        }
    }

    HttpResponse<String> get(String path, String... headers) throws IOException, InterruptedException {
        return send(request(path, headers));
    }

    HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
        return headers.length == 0 ? request : request.headers(headers);
    }

    static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return CALLER.send(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The routes on which a budget ran out. */
    static final class ExpiredRoutes implements DeadlineListener {

        final List<String> names = new CopyOnWriteArrayList<>();

        @Override
        public void onExpiry(String route, DeadlineExceededException expiry) {
            names.add(route);
        }
    }

    static Backend.Call onlyCall(String path) {
        assertThat(Backend.calls(path)).hasSize(1);
        return Backend.calls(path).get(0);
    }

    static void assertClosed(String path) {
        assertThat(onlyCall(path).closed()).succeedsWithin(Duration.ofSeconds(10));
    }
}
