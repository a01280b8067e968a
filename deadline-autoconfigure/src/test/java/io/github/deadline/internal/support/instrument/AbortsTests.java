package io.github.deadline.internal.support.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AbortsTests {

    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final AtomicInteger started = new AtomicInteger();

    @AfterEach
    void unblock() {
        release.complete(null);
    }

    @Test
    void blockedAbortsHoldUpNoOther() {
        Aborts aborts = new Aborts("test");
        block(aborts, 50);

        assertThat(CompletableFuture.runAsync(() -> {}, aborts)).succeedsWithin(Duration.ofSeconds(10));
        assertThat(release).isNotDone();
    }

    @Test
    void beyondTheMostThreadsAbortsWaitAndNoneIsLost() {
        Aborts aborts = new Aborts("test", 3);
        block(aborts, 20);
        await().during(Duration.ofMillis(200)).until(() -> started.get() == 3);

        release.complete(null);

        await().until(() -> started.get() == 20);
    }

    private void block(Aborts aborts, int count) {
        for (int i = 0; i < count; i++) {
            aborts.execute(() -> {
                started.incrementAndGet();
                release.join();
            });
        }
    }
}
