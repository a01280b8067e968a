package io.github.deadline.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimingWheelTest {

    private final String threadName = "wheel-" + UUID.randomUUID();
    private final TimingWheel wheel = new TimingWheel(threadName, millis(200));

    @Test
    void anAlarmInThePastFiresAtOnce() throws Exception {
        assertThat(lateness(-60_000).get(10, TimeUnit.SECONDS)).isPositive();
    }

    @Test
    void busyTimeIsTheProcessesShareOfAllProcessors() {
        long began = wheel.nanoTime();
        long before = wheel.busyNanos();
        long own = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - own < millis(200)) {
            Thread.onSpinWait();
        }

        assertThat(wheel.busyNanos() - before)
                .isBetween(
                        millis(100) / Runtime.getRuntime().availableProcessors(),
                        wheel.nanoTime() - began + millis(100));
    }

    @Test
    void anAlarmBeyondOneTurnWaitsForItsOwnTurn() throws Exception {
        assertThat(lateness(2_300).get(10, TimeUnit.SECONDS)).isBetween(0L, millis(1_500));
    }

    @Test
    void anEarlierAlarmWakesAThreadThatSleepsTowardsALaterOne() throws Exception {
        Clock.Alarm later = wheel.arm(wheel.nanoTime() + millis(60_000), () -> {});
        Thread.sleep(50);

        assertThat(lateness(10).get(10, TimeUnit.SECONDS)).isNotNegative();
        later.cancel();
    }

    @Test
    void underContentionEachAlarmFiresOnceNeverEarlyAndCancelledOnesNever() throws Exception {
        int perThread = 5_000;
        CountDownLatch fired = new CountDownLatch(4 * perThread);
        AtomicInteger runs = new AtomicInteger();
        AtomicInteger wrong = new AtomicInteger();

        IntStream.range(0, 4).parallel().forEach(seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            for (int i = 0; i < perThread; i++) {
                long at = wheel.nanoTime() + random.nextLong(-millis(2), millis(30));
                // One turn later, so that it shares a slot with the alarm that stays.
                Clock.Alarm cancelled = wheel.arm(at + (4096L << 19), wrong::incrementAndGet);
                wheel.arm(at, () -> {
                    wrong.addAndGet(wheel.nanoTime() - at < 0 ? 1 : 0);
                    runs.incrementAndGet();
                    fired.countDown();
                });
                cancelled.cancel();
                cancelled.cancel();
            }
        });

        assertThat(fired.await(20, TimeUnit.SECONDS)).isTrue();
        await().until(() -> worker().isEmpty());
        assertThat(runs).hasValue(4 * perThread);
        assertThat(wrong).hasValue(0);
    }

    @Test
    void aFailingAlarmStopsNoOther() throws Exception {
        wheel.arm(wheel.nanoTime(), () -> {
            throw new IllegalStateException("expected by the test");
        });

        assertThat(lateness(20).get(10, TimeUnit.SECONDS)).isNotNegative();
    }

    @Test
    void itDoesNotTickWhileItWaits() throws Exception {
        List<Clock.Alarm> alarms = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            alarms.add(wheel.arm(wheel.nanoTime() + millis(60_000), () -> {}));
        }
        Thread.sleep(300);

        long sleeps = ManagementFactory.getThreadMXBean()
                .getThreadInfo(worker().orElseThrow().getId())
                .getWaitedCount();
        assertThat(sleeps).isLessThan(10);
        alarms.forEach(Clock.Alarm::cancel);
    }

    @Test
    void itsThreadExistsOnlyWhileNeeded() throws Exception {
        assertThat(worker()).isEmpty();
        lateness(1).get(10, TimeUnit.SECONDS);
        await().until(() -> worker().isEmpty());

        assertThat(lateness(1).get(10, TimeUnit.SECONDS)).isNotNegative();
    }

    private CompletableFuture<Long> lateness(long inMillis) {
        CompletableFuture<Long> lateness = new CompletableFuture<>();
        long at = wheel.nanoTime() + millis(inMillis);
        wheel.arm(at, () -> lateness.complete(wheel.nanoTime() - at));
        return lateness;
    }

    private Optional<Thread> worker() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(threadName))
                .findAny();
    }

    private static long millis(long millis) {
        return Duration.ofMillis(millis).toNanos();
    }
}
