package io.github.deadline.it.containers;

import static io.github.deadline.it.containers.Caller.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** What happens when requests want more threads than the container has. */
class ThreadsIT {

    private static final int THREADS = 41;
    private static final String SIZED = Container.IN_USE.threadsKey + "=" + THREADS;
    private static final String ONE_CONNECTION = "spring.datasource.hikari.maximum-pool-size=1";

    /** Jetty takes these from the same pool, and would otherwise take more on a larger machine. */
    private static final String ONE_ACCEPTOR = "server.jetty.threads.acceptors=1";

    private static final String ONE_SELECTOR = "server.jetty.threads.selectors=1";

    @Test
    void gateCountsTheThreadsThatWereConfigured() throws SQLException {
        try (var app = Apps.start(ONE_CONNECTION, SIZED, ONE_ACCEPTOR, ONE_SELECTOR)) {
            assertWaitersTakeThreeQuartersOf(THREADS, app);
        }
    }

    @Test
    void gateCountsTheContainersDefaultThreads() throws SQLException {
        try (var app = Apps.start(ONE_CONNECTION)) {
            assertWaitersTakeThreeQuartersOf(Container.IN_USE.defaultThreads, app);
        }
    }

    @Test
    void gateIgnoresASettingThatIsLeftOverFromTomcat() throws SQLException {
        try (var app = Apps.start(ONE_CONNECTION, SIZED, ONE_ACCEPTOR, ONE_SELECTOR, "server.tomcat.threads.max=400")) {
            assertWaitersTakeThreeQuartersOf(THREADS, app);
        }
    }

    @Test
    void waitForAThreadIsChargedOnlyWhenAProxyStampsTheRequest() throws InterruptedException {
        try (var app = Apps.start(SIZED, ONE_ACCEPTOR, ONE_SELECTOR, "deadline.server.headers.request-start=true")) {
            Caller caller = Apps.callerOf(app);
            Semaphore door = app.getBean(Shop.class).door();
            caller.get(AMPLE, "/peer").join();
            var held = getMany(caller, 2 * THREADS, "/held");
            try {
                await().until(() -> door.getQueueLength() > THREADS - 10);
                // The last few threads must be taken too.
                Thread.sleep(500);
                var plain = caller.get(700, "/peer");
                var stamped = caller.get(700, "/peer", "X-Request-Start", "t=" + System.currentTimeMillis());
                Thread.sleep(1200);
                assertThat(plain).isNotDone();
                door.release(held.size());

                assertThat(plain.join().statusCode()).isEqualTo(200);
                assertThat(stamped.join().headers().firstValue("Deadline-Exceeded"))
                        .hasValue("arrival");
            } finally {
                door.release(held.size());
                held.forEach(CompletableFuture::join);
            }
        }
    }

    @Test
    void lowEntranceLimitLeavesThreadsToRefuseWith() {
        try (var app = Apps.start(SIZED, "deadline.server.max-concurrent=4")) {
            var replies = getMany(Apps.callerOf(app), 2 * THREADS, "/held");
            try {
                await().atMost(Duration.ofSeconds(20)).until(() -> count(replies, 503) == replies.size() - 4);
            } finally {
                app.getBean(Shop.class).door().release(replies.size());
            }
            await().until(() -> count(replies, 200) == 4);
        }
    }

    private static void assertWaitersTakeThreeQuartersOf(int threads, ConfigurableApplicationContext app)
            throws SQLException {
        Caller caller = Apps.callerOf(app);
        assertThat(caller.get(AMPLE, "/count").join().body()).isEqualTo("0");
        int free = threads - 1;
        // The gate does not see this test's loan, so it lets one more request through to wait in the pool.
        int waiters = free - free / 4 + 1;

        List<CompletableFuture<HttpResponse<String>>> replies;
        try (Connection onlyOne = app.getBean(HikariDataSource.class).getConnection()) {
            replies = getMany(caller, threads, "/count");

            // A burst may take every thread for its first two seconds.
            await().atMost(Duration.ofSeconds(10))
                    .untilAsserted(() -> assertThat(count(replies, 503))
                            .as("refused of %d", threads)
                            .isEqualTo(threads - waiters));
            assertThat(caller.get(AMPLE, "/peer").join().statusCode()).isEqualTo(200);
        }

        replies.forEach(CompletableFuture::join);
        assertThat(count(replies, 200)).isEqualTo(waiters);
    }

    private static List<CompletableFuture<HttpResponse<String>>> getMany(Caller caller, int requests, String path) {
        return Stream.generate(() -> caller.get(AMPLE, path)).limit(requests).toList();
    }

    private static long count(List<CompletableFuture<HttpResponse<String>>> replies, int status) {
        return replies.stream()
                .filter(reply -> reply.isDone() && reply.join().statusCode() == status)
                .count();
    }
}
