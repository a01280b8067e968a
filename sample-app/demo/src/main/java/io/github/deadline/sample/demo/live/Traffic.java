package io.github.deadline.sample.demo.live;

import io.github.deadline.fixtures.OpenLoop;
import io.github.deadline.sample.demo.rig.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Sends requests as the controls say, and samples what becomes of them. It holds all the state that the page shows, so
 * every tab shows the same. Reading that takes no lock, since a service that hangs holds up whoever is asking it.
 */
class Traffic {

    private static final Duration SECOND = Duration.ofSeconds(1);

    /** A forgotten page must not load the machine for good. */
    private static final Duration LONGEST_UNATTENDED = Duration.ofMinutes(3);

    private static final Duration REPLAY_WITHOUT_STARTER = Duration.ofSeconds(10);
    private static final Duration STALE_AFTER = Duration.ofSeconds(4);
    private static final int SAMPLES_KEPT = 60;

    private final Shops shops;
    private final Deque<Sample> samples = new ConcurrentLinkedDeque<>();
    private long seed;

    private volatile Course course;
    private volatile @Nullable Waterfall waterfall;
    private volatile Instant sampledAt = Instant.now();
    private volatile Instant stopsAt = Instant.EPOCH;

    Traffic(Shops shops) {
        this.shops = shops;
        this.course = new Course(Controls.CALM, periodFor(Controls.CALM), null);
    }

    /** {@code starterAt} is when a replay turns the starter on. */
    private record Course(
            Controls controls, Period period, @Nullable Instant starterAt) {}

    /** All that the page shows. {@code trouble} says why the samples are out of date. */
    record View(
            long now,
            Controls controls,
            boolean running,
            boolean replaying,
            @Nullable String trouble,
            List<Sample> samples,
            @Nullable Waterfall waterfall) {}

    View view() {
        Course now = course;
        return new View(
                System.currentTimeMillis(),
                now.controls(),
                isRunning(),
                now.starterAt() != null,
                trouble(now.controls()),
                List.copyOf(samples),
                waterfall);
    }

    private @Nullable String trouble(Controls controls) {
        List<Service> stopped = shops.inUse(controls).stopped();
        if (!stopped.isEmpty()) {
            return "The service " + stopped.get(0) + " has stopped. Start the demo again.";
        }
        return sampledAt.plus(STALE_AFTER).isBefore(Instant.now()) ? "A service does not answer." : null;
    }

    /** Sets the traffic going as it was, a replay included. */
    synchronized void resume() {
        if (isRunning()) {
            attend();
        } else {
            steer(UnaryOperator.identity());
        }
    }

    /** Changes the controls, which ends a replay. */
    synchronized void steer(UnaryOperator<Controls> change) {
        follow(change.apply(course.controls()), null);
    }

    synchronized void replay(Controls preset) {
        follow(preset.withStarter(false), REPLAY_WITHOUT_STARTER);
    }

    private void follow(Controls controls, @Nullable Duration untilStarter) {
        shops.apply(controls);
        Period period = controls.starter() == course.controls().starter() ? course.period() : periodFor(controls);
        course = new Course(
                controls, period, untilStarter == null ? null : Instant.now().plus(untilStarter));
        attend();
        shops.relieveIdle(controls);
    }

    private void attend() {
        stopsAt = Instant.now().plus(LONGEST_UNATTENDED);
    }

    private Period periodFor(Controls controls) {
        return new Period(shops.inUse(controls), controls.starter());
    }

    @Scheduled(fixedDelay = 250)
    synchronized void finishReplay() {
        Instant starterAt = course.starterAt();
        if (starterAt != null
                && starterAt.isBefore(Instant.now())
                && shops.on().stopped().isEmpty()) {
            steer(controls -> controls.withStarter(true));
        }
    }

    @Scheduled(fixedRate = 1000)
    void sendForOneSecond() {
        if (isRunning()) {
            CompletableFuture<?> unused = new OpenLoop(course.controls().rate(), SECOND, seed++).run(due -> {
                Course now = course;
                return now.period().send(Duration.ofMillis(now.controls().budgetMillis()), due);
            });
        }
    }

    @Scheduled(fixedDelay = 1000)
    void sample() {
        Course now = course;
        Period.Reading reading;
        try {
            reading = now.period().read(now.controls());
        } catch (CompletionException unanswered) {
            // The page says so once the last sample has gone stale.
            return;
        }
        sampledAt = Instant.now();
        // A switch ends the faults of the shop that it leaves, which a reading under way may have seen.
        if (reading != null && isRunning() && now.period().equals(course.period())) {
            samples.addLast(reading.sample());
            if (samples.size() > SAMPLES_KEPT) {
                samples.removeFirst();
            }
            if (reading.waterfall() != null) {
                waterfall = reading.waterfall();
            }
        }
    }

    private boolean isRunning() {
        return course.controls().rate() > 0 && stopsAt.isAfter(Instant.now());
    }
}
