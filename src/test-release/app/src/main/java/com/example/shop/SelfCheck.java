package com.example.shop;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.springframework.boot.CommandLineRunner;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

/** Fails the application unless the starter is at work in it. */
@Component
class SelfCheck implements CommandLineRunner {

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Environment environment;

    SelfCheck(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void run(String... args) throws IOException, InterruptedException {
        expect(request("/forward/rest"), 200, "[23]\\d{4}");
        expect(request("/forward/web"), 200, "[23]\\d{4}");
        expect(request("/annotated"), 200, "1\\d{4}");
        expect(request("/echo").header("Deadline-Remaining-Ms", "0"), 504, ".*arrival.*");
        expect(request("/sql").header("Deadline-Remaining-Ms", "1500"), 504, ".*\"sql\".*");
        expect(request("/actuator/poolwait"), 200, ".*\"dataSource\".*\"waitMs\".*");
        expect(request("/actuator/deadline"), 200, ".*\"retryRegistry\".*");
        if (environment.matchesProfiles("servlet")) {
            HttpRequest.Builder order =
                    request("/orders").header("Idempotency-Key", "\"one\"").POST(HttpRequest.BodyPublishers.noBody());
            expect(order, 200, expect(order, 200, "[-0-9a-f]{36}"));
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + environment.getProperty("local.server.port") + path))
                .timeout(Duration.ofSeconds(60));
    }

    private String expect(HttpRequest.Builder request, int status, String body)
            throws IOException, InterruptedException {
        HttpResponse<String> reply = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        Assert.state(
                reply.statusCode() == status && reply.body().matches(body),
                "Expected " + status + " " + body + ", but got " + reply + " " + reply.body());
        return reply.body();
    }
}
