package io.github.deadline.sample.demo.live;

import io.github.deadline.fixtures.OpenLoop;
import io.github.deadline.sample.demo.Scenarios;
import io.github.deadline.sample.demo.live.Waterfalls.Waterfall;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;

/** Sends requests as the controls say, and samples what becomes of them. */
class Traffic {

    private static final Duration SECOND = Duration.ofSeconds(1);

    /** A forgotten page must not load the machine for good. */
    private static final Duration LONGEST_UNATTENDED = Duration.ofMinutes(3);

    private static final int SAMPLES_KEPT = 60;

    private final Shops shops;
    private final AtomicLong sent = new AtomicLong();
    private final BlockingQueue<Visit> ended = new LinkedBlockingQueue<>();
    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Waterfalls waterfalls = new Waterfalls();
    private long sampledAt = System.nanoTime();
    private long seed;

    private volatile Controls controls = Controls.CALM;
    private volatile long stopsAt = System.nanoTime();

    Traffic(Shops shops) {
        this.shops = shops;
    }

    /** All that the page shows. */
    record View(
            Controls controls,
            boolean running,
            List<Sample> samples,
            @Nullable Waterfall waterfall) {}

    synchronized View view() {
        return new View(controls, isRunning(), List.copyOf(samples), waterfalls.newest());
    }

    synchronized void steer(Controls controls) {
        shops.apply(controls);
        this.controls = controls;
        stopsAt = System.nanoTime() + LONGEST_UNATTENDED.toNanos();
    }

    @Scheduled(fixedRate = 1000)
    void sendForOneSecond() {
        Controls now = controls;
        if (isRunning()) {
            Shop shop = shops.inUse(now);
            var customers = new Customers(shop.gateway(), Duration.ofMillis(now.budgetMillis()), Scenarios.PATIENCE);
            CompletableFuture<?> unused = new OpenLoop(now.rate(), SECOND, seed++).run(due -> {
                sent.incrementAndGet();
                return customers.get(shop.arena().quote(), due).thenAccept(visit -> {
                    if (now.starter() == controls.starter()) {
                        ended.add(visit);
                    }
                });
            });
        }
    }

    @Scheduled(fixedDelay = 1000)
    synchronized void sample() {
        List<Visit> visits = new ArrayList<>();
        ended.drainTo(visits);
        long requests = sent.getAndSet(0);
        long venueCalls = shops.inUse(controls).arena().collectCalls();
        double seconds = (System.nanoTime() - sampledAt) / 1e9;
        sampledAt = System.nanoTime();
        List<Span> spans = shops.inUse(controls).collectSpans().finished();
        shops.idle(controls).collectSpans();
        shops.idle(controls).arena().collectCalls();
        if (!isRunning()) {
            return;
        }
        samples.addLast(Sample.of(controls, seconds, requests, venueCalls, new Measures(visits, spans)));
        if (samples.size() > SAMPLES_KEPT) {
            samples.removeFirst();
        }
        waterfalls.add(controls.starter(), visits, spans);
    }

    private boolean isRunning() {
        return controls.rate() > 0 && stopsAt - System.nanoTime() > 0;
    }
}
