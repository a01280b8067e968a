package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One piece of work for a stand-in. Its name travels in the request, and says how long the work takes. */
record Job(String id, int millis) {

    static final int STUCK = 20_000;

    /** Longer than a short budget and a step's own allowance. */
    static final int SLOW = 700;

    private static final Pattern NAME = Pattern.compile("job-([0-9a-f]+)-(\\d+)");
    private static final Map<String, List<String>> EVENTS = new ConcurrentHashMap<>();

    private static volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);

    /** Has the peers hold their answers back until the result is closed. */
    static AutoCloseable holdAnswers() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        released = release;
        return () -> release.complete(null);
    }

    static void awaitRelease() {
        released.join();
    }

    static Job taking(int millis) {
        return new Job(UUID.randomUUID().toString().replace("-", ""), millis);
    }

    static Job in(String text) {
        Matcher name = NAME.matcher(text);
        return name.find() ? new Job(name.group(1), Integer.parseInt(name.group(2))) : taking(0);
    }

    /** The id of every job, as often as the far side has begun it. */
    static Stream<String> begun() {
        return EVENTS.entrySet().stream()
                .flatMap(job -> job.getValue().stream().filter("began"::equals).map(event -> job.getKey()));
    }

    void note(String event) {
        events().add(event);
    }

    /** What the far side has seen of it. */
    List<String> events() {
        return EVENTS.computeIfAbsent(id, key -> new CopyOnWriteArrayList<>());
    }

    void awaitEvent(String event) {
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(15))
                .untilAsserted(() -> assertThat(events()).contains(event));
    }

    @Override
    public String toString() {
        return "job-" + id + "-" + millis;
    }
}
