package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What every client must do. A busy machine can spend a short budget too soon, so each has a few tries. */
final class Behaviours {

    private Behaviours() {}

    /** Runs a stuck read, and returns its job once the far side has had it. */
    static Job stuckReadEndsOnTime(String method, String step, String phase) {
        return stuckReadEndsOnTime(method, step, phase, job -> job.events().contains("began"));
    }

    static Job stuckReadEndsOnTime(String method, String step, String phase, Predicate<Job> began) {
        Shops.STARTER.warm(step);
        for (int tries = 1; ; tries++) {
            Job job = Job.taking(Job.STUCK);
            long start = System.nanoTime();
            HttpResponse<String> reply = Shops.STARTER.run(method, step + ":" + job, Shops.SHORT_MILLIS * tries);
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(504);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Shops.ON_TIME);
            if (began.test(job)) {
                assertThat(reply.headers().firstValue("Deadline-Exceeded")).hasValue(phase);
                Shops.STARTER.warm(step);
                return job;
            }
            assertThat(tries).as("never begun").isLessThan(Shops.TRIES);
        }
    }

    /** A write is acknowledged after the deadline, and slow SQL and an insert follow. No guess helps. */
    static List<Job> lateWritesAreWhole(String... steps) {
        List<CompletableFuture<Job>> writes = new ArrayList<>();
        Stream.of(Shops.values()).forEach(shop -> Stream.of(steps).forEach(shop::warm));
        for (Shops shop : Shops.values()) {
            for (String step : steps) {
                writes.add(
                        CompletableFuture.supplyAsync(() -> writeLate(shop, step), task -> new Thread(task).start()));
            }
        }
        return writes.stream().map(CompletableFuture::join).toList();
    }

    private static Job writeLate(Shops shop, String step) {
        Job job = Job.taking(Job.SLOW);
        String steps = step + ":" + job + ",sql:" + Job.taking(Shops.SHORT_MILLIS) + ",insert:" + job;
        assertThat(admitted(() -> shop.start("POST", "/seen?steps=" + steps, Shops.SHORT_MILLIS, ""))
                        .body())
                .isEqualTo("ok");
        assertThat(shop.rows(job)).isOne();
        return job;
    }

    /** After the read, stuck SQL still stops an unsafe request, which has changed nothing. */
    static void readCommitsNothing(String step) {
        Shops.STARTER.warm(step);
        String steps = step + ":" + Job.taking(0) + ",sql:" + Job.taking(Job.STUCK);
        HttpResponse<String> reply = Shops.STARTER
                .start("POST", "/seen?steps=" + steps, Shops.SHORT_MILLIS, "")
                .join();
        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Effects")).hasValue("none");
    }

    /** The application's own limit ends a stuck read under an ample budget, as its own failure. */
    static void tighterLimitStays(String step) {
        long start = System.nanoTime();
        HttpResponse<String> reply = Shops.STARTER.run("GET", step + ":" + Job.taking(Job.STUCK), Shops.AMPLE_MILLIS);
        assertThat(reply.statusCode()).isEqualTo(500);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMillis(Job.STUCK));
    }

    /** Sends a request again if it was turned away before its handler ran. */
    static HttpResponse<String> admitted(Supplier<CompletableFuture<HttpResponse<String>>> request) {
        HttpResponse<String> reply = request.get().join();
        for (int tries = 1;
                tries < Shops.TRIES
                        && reply.headers().allValues("Deadline-Exceeded").contains("arrival");
                tries++) {
            reply = request.get().join();
        }
        return reply;
    }
}
