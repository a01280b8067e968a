package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.Scenarios;
import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The traffic to one shop, from one flick of the switch to the next. Nothing of it counts towards another period. */
final class Period {

    /** Rates over a shorter time would be mostly chance. */
    private static final double SHORTEST_SAMPLE_SECONDS = 0.5;

    private final Shop shop;
    private final Traces traces;
    private final long beganMicros = System.currentTimeMillis() * 1000;
    private final AtomicLong sent = new AtomicLong();
    private final BlockingQueue<Visit> ended = new LinkedBlockingQueue<>();
    private long sampledAt = System.nanoTime();

    Period(Shop shop, boolean starter) {
        this.shop = shop;
        this.traces = new Traces(starter);
    }

    /** A sample, and one of its requests if the work of any came to an end. */
    record Reading(Sample sample, @Nullable Waterfall waterfall) {}

    CompletableFuture<Boolean> send(Duration budget, long dueNanos) {
        sent.incrementAndGet();
        return new Customers(shop.gateway(), budget, Scenarios.PATIENCE)
                .get(shop.arena().quote(), dueNanos)
                .thenApply(ended::add);
    }

    /** What has happened since the last reading, or null if that was only just now. For one thread at a time. */
    @Nullable
    Reading read(Controls controls) {
        if (secondsSinceSample() < SHORTEST_SAMPLE_SECONDS) {
            return null;
        }
        List<Span> spans = shop.collectSpans().finished().stream()
                .filter(span -> span.end() >= beganMicros)
                .toList();
        List<Visit> visits = new ArrayList<>();
        ended.drainTo(visits);
        double seconds = secondsSinceSample();
        sampledAt = System.nanoTime();
        List<Waterfall> complete = traces.add(visits, spans);
        Sample sample = Sample.of(controls, seconds, sent.getAndSet(0), new Measures(visits, spans), complete);
        return new Reading(sample, complete.isEmpty() ? null : complete.get(complete.size() / 2));
    }

    private double secondsSinceSample() {
        return (System.nanoTime() - sampledAt) / 1e9;
    }
}
