package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CombiningLockTest {

    private static final Executor NEW_THREAD = task -> new Thread(task).start();

    private final CombiningLock lock = new CombiningLock();

    @Test
    void aChangeDoesNotWaitForAReaderAndRunsAsThatLeaves() {
        List<String> changes = new ArrayList<>();

        int seenByReader = lock.read(() -> {
            CompletableFuture.runAsync(() -> lock.change(() -> changes.add("left")), NEW_THREAD)
                    .orTimeout(60, TimeUnit.SECONDS)
                    .join();
            return changes.size();
        });

        assertThat(seenByReader).isZero();
        assertThat(changes).containsExactly("left");
    }

    @Test
    void aChangeWaitsOnceTooManyAreLeft() {
        AtomicInteger left = new AtomicInteger();
        AtomicInteger made = new AtomicInteger();
        Thread changer = new Thread(() -> {
            for (int i = 0; i < 2 * CombiningLock.MOST_LEFT; i++) {
                lock.change(made::incrementAndGet);
                left.incrementAndGet();
            }
        });

        int leftWithReader = lock.read(() -> {
            changer.start();
            await().until(() -> changer.getState() == Thread.State.WAITING);
            return left.get();
        });

        assertThat(leftWithReader).isEqualTo(CombiningLock.MOST_LEFT);
        await().until(() -> made.get() == 2 * CombiningLock.MOST_LEFT);
    }

    @Test
    void noChangeIsLostOrOvertakenByALaterOneOfItsThread() {
        int each = 20_000;
        int[] next = new int[8];
        int[] total = new int[1];

        IntStream.range(0, next.length)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, each)
                                .forEach(number -> lock.change(() -> {
                                    total[0]++;
                                    next[thread] += next[thread] == number ? 1 : 0;
                                })),
                        NEW_THREAD))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(next).containsOnly(each);
        assertThat(total).containsExactly(each * next.length);
    }
}
