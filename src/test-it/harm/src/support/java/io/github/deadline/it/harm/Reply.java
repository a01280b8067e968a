package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** What a caller got. */
record Reply(int status, String body, Map<String, List<String>> headers) {

    static Reply of(HttpResponse<String> response) {
        return new Reply(
                response.statusCode(), response.body(), response.headers().map());
    }

    /** Empty if there is none. */
    String header(String name) {
        return String.join(",", headers.getOrDefault(name, List.of()));
    }

    /** The control must be answered. With the starter, the only other right answer is an expiry. */
    void assertAnsweredOrExpired(Setup setup) {
        assertThat(status).as("%s", this).isIn(setup == Setup.STOCK ? List.of(200) : List.of(200, 504));
    }
}
