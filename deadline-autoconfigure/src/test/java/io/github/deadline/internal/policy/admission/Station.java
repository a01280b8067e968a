package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Something in a {@link World} that takes time over work. */
interface Station {

    /** Runs {@code done} when the work is done. The result hangs up, after which it does not run. */
    Runnable serve(double millis, Runnable done);

    /** Serves any amount at once. */
    static Station unlimited(World world) {
        return (millis, done) -> world.after(millis, done)::cancel;
    }

    /** Serves {@code size} at once, in order. Unless it {@code heedsHangUps}, it does all that it was ever given. */
    static Station queue(World world, int size, boolean heedsHangUps) {
        return new Queue(world, size, heedsHangUps);
    }

    /** Shares {@code cores} equally among all that runs. */
    static Station processors(World world, int cores) {
        return new Processors(world, cores);
    }

    final class Queue implements Station {

        private final World world;
        private final boolean heedsHangUps;
        private final Set<Runnable> waiting = new LinkedHashSet<>();
        private int free;

        private Queue(World world, int size, boolean heedsHangUps) {
            this.world = world;
            this.free = size;
            this.heedsHangUps = heedsHangUps;
        }

        @Override
        public Runnable serve(double millis, Runnable done) {
            AtomicBoolean over = new AtomicBoolean();
            AtomicReference<Clock.Alarm> running = new AtomicReference<>();
            Runnable start = () -> running.set(world.after(millis, () -> {
                next();
                if (!over.getAndSet(true)) {
                    done.run();
                }
            }));
            waiting.add(start);
            if (free > 0) {
                free--;
                next();
            }
            return () -> {
                if (!over.getAndSet(true) && heedsHangUps && !waiting.remove(start)) {
                    running.get().cancel();
                    next();
                }
            };
        }

        private void next() {
            if (waiting.isEmpty()) {
                free++;
            } else {
                Runnable first = waiting.iterator().next();
                waiting.remove(first);
                first.run();
            }
        }
    }

    final class Processors implements Station {

        private record Job(double endsAt, Runnable done) {}

        private final World world;
        private final int cores;
        private final PriorityQueue<Job> jobs = new PriorityQueue<>(Comparator.comparingDouble(Job::endsAt));

        /** The processor time that a job would have had if it had run since the start. */
        private double progress;

        /** The time for which each core has been in use. */
        private double busy;

        private double movedAt;
        private Clock.Alarm alarm = () -> {};

        private Processors(World world, int cores) {
            this.world = world;
            this.cores = cores;
            world.clock.measureProcessorsWith(() -> {
                advance();
                return (long) (busy * Nanos.MILLISECOND);
            });
        }

        @Override
        public Runnable serve(double millis, Runnable done) {
            advance();
            jobs.add(new Job(progress + millis, done));
            rearm();
            return () -> {};
        }

        private double speed() {
            return Math.min(1, (double) cores / Math.max(1, jobs.size()));
        }

        private void advance() {
            progress += (world.now() - movedAt) * speed();
            busy += (world.now() - movedAt) * Math.min(1, (double) jobs.size() / cores);
            movedAt = world.now();
        }

        private void rearm() {
            alarm.cancel();
            if (!jobs.isEmpty()) {
                alarm = world.after(Math.max(0, jobs.peek().endsAt - progress) / speed(), () -> {
                    advance();
                    Job job = jobs.remove();
                    rearm();
                    job.done.run();
                });
            }
        }
    }
}
