package io.github.deadline.it.containers;

import static io.github.deadline.it.containers.Caller.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.it.shared.WebAppContract;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(classes = Shop.class, webEnvironment = WebEnvironment.RANDOM_PORT)
class ShopIT extends WebAppContract {

    @Autowired
    private MeterRegistry meters;

    private Caller caller;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        caller = new Caller(port);
    }

    @Test
    void runsOnTheChosenContainer() {
        assertThat(getWithin(AMPLE, "/container").body()).startsWith(Container.IN_USE.packagePrefix);
    }

    /** The first row ends at the deadline, and the others at the container's own timeout. */
    @ParameterizedTest
    @CsvSource({
        "500, /deferred, 60000, 504, timed-out-running",
        "60000, /deferred, 200, 503, failed",
        "60000, /abandoned, 200, 500, failed"
    })
    void asynchronousRequestThatTimesOutIsCountedOnce(
            long budget, String path, long timeout, int status, String outcome) {
        String[] tags = {"route", "GET " + path, "outcome", outcome};
        double before = requests(tags);
        double unansweredBefore = unanswered();

        long start = System.nanoTime();
        assertThat(getWithin(budget, path + "?timeout=" + timeout).statusCode()).isEqualTo(status);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));

        // A second count would come after the reply, and perhaps under the error page's route.
        await().during(Duration.ofMillis(200)).untilAsserted(() -> {
            assertThat(requests(tags)).isEqualTo(before + 1);
            assertThat(unanswered()).isEqualTo(unansweredBefore + 1);
            assertThat(requests("route", "GET " + path, "outcome", "answered")).isZero();
        });
    }

    @Test
    void postThatOnlyReadsSaysThatItHadNoEffects() {
        // A pause on a busy machine looks like a write that the starter cannot see, so one try is not enough.
        await().untilAsserted(() -> {
            var reply = caller.post(AMPLE, "/search", "nobody").join();

            assertThat(reply.body()).isEqualTo("[]");
            assertThat(reply.headers().allValues("Deadline-Effects")).containsExactly("none");
        });
    }

    @Test
    void postThatWritesMakesNoSuchClaim() {
        var reply = caller.post(AMPLE, "/orders?before=0&between=0", "prompt").join();

        assertThat(reply.body()).isEqualTo("ordered");
        assertThat(reply.headers().allValues("Deadline-Effects")).doesNotContain("none");
    }

    @Test
    void latePostsMakeAllOfTheirWrites() {
        caller.post(AMPLE, "/orders?before=0&between=0", "warm-up").join();

        var lateAtFirst = caller.post(1000, "/orders?before=1300&between=0", "first");
        var lateHalfWay = caller.post(1000, "/orders?before=0&between=1300", "second");

        assertThat(lateAtFirst.join().body()).isEqualTo("ordered");
        assertThat(lateHalfWay.join().body()).isEqualTo("ordered");
        assertThat(caller.post(AMPLE, "/search", "first").join().body())
                .isEqualTo(caller.post(AMPLE, "/search", "second").join().body())
                .isEqualTo("[\"reserved\",\"charged\",\"confirmed\"]");
        await().until(() ->
                meters.find("deadline.overruns").tag("route", "POST /orders").counter() != null);
    }

    private double unanswered() {
        return requests("outcome", "failed") + requests("outcome", "timed-out-running");
    }

    private double requests(String... tags) {
        return meters.find("deadline.requests").tags(tags).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }
}
