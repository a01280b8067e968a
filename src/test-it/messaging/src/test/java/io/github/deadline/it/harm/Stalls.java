package io.github.deadline.it.harm;

import io.github.deadline.fixtures.TcpProxy;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Silences links at random until it is closed: briefly, or for so long that a step counts as stuck. */
final class Stalls implements AutoCloseable {

    private final ExecutorService threads = Executors.newCachedThreadPool();

    Stalls(List<TcpProxy> links) {
        Random seeds = new Random(Long.getLong("differential.seed", 1));
        for (TcpProxy link : links) {
            Random random = new Random(seeds.nextLong());
            threads.submit(() -> stall(link, random));
        }
    }

    private static Void stall(TcpProxy link, Random random) throws InterruptedException {
        while (true) {
            Thread.sleep(100 + random.nextInt(500));
            link.silence();
            try {
                Thread.sleep(random.nextBoolean() ? 5 + random.nextInt(80) : 300 + random.nextInt(200));
            } finally {
                link.restore();
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }
}
