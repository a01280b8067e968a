package io.github.deadline.it.harm;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sends requests that have a budget to one address. */
record Caller(String address, int budgetMillis) {

    static final int SHORT_MILLIS = 400;

    private static final int AMPLE_MILLIS = 60_000;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Caller patient() {
        return new Caller(address, AMPLE_MILLIS);
    }

    Caller withoutBudget() {
        return new Caller(address, 0);
    }

    Reply get(String path, String... headers) {
        return start("GET", path, headers).join();
    }

    Reply post(String path) {
        return start("POST", path).join();
    }

    /** Sends the request again if a pause of the machine got it turned away before its handler ran. */
    Reply admitted(String method, String path) {
        Reply reply = start(method, path).join();
        for (int tries = 0; tries < 5 && reply.header("Deadline-Exceeded").equals("arrival"); tries++) {
            reply = start(method, path).join();
        }
        return reply;
    }

    CompletableFuture<Reply> start(String method, String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .timeout(PATIENCE)
                .method(method, HttpRequest.BodyPublishers.noBody());
        if (budgetMillis > 0) {
            request.header("Deadline-Remaining-Ms", Integer.toString(budgetMillis));
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(Reply::of);
    }
}
