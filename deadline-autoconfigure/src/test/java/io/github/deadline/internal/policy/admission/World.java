package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.testing.FakeClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** Simulated time, and callers who send requests in it. Times are in milliseconds from the start. */
final class World {

    /** One request as its caller saw it. {@code work} is what it used of the scarce thing. */
    record Reply(Route route, double sent, double ended, int status, double work, boolean inTime, boolean wrote) {

        boolean good() {
            return status == 200 && inTime;
        }
    }

    final FakeClock clock = new FakeClock();
    final Random random;
    private final long origin = clock.nanoTime();
    private final List<Reply> replies = new ArrayList<>();

    World(long seed) {
        this.random = new Random(seed);
    }

    double now() {
        return (double) (clock.nanoTime() - origin) / MILLISECOND;
    }

    Clock.Alarm after(double millis, Runnable task) {
        return clock.arm(clock.nanoTime() + (long) Math.ceil(millis * MILLISECOND), task);
    }

    /** Adds Poisson arrivals. */
    World load(Service service, Route route, double perSecond, double from, double to) {
        for (double at = from + gap(perSecond); at < to; at += gap(perSecond)) {
            after(at, () -> send(service, route));
        }
        return this;
    }

    /** Adds exactly {@code count} arrivals. */
    World burst(Service service, Route route, int count, double from, double to) {
        for (int i = 0; i < count; i++) {
            after(from + (to - from) * random.nextDouble(), () -> send(service, route));
        }
        return this;
    }

    /** Runs until every request has ended. */
    World run() {
        clock.advanceMillis(36_000_000);
        return this;
    }

    List<Reply> replies(Predicate<Reply> which) {
        return replies.stream().filter(which).toList();
    }

    /** The share of the time of {@code size} servers that went into good answers. */
    double goodput(int size, double from, double to, Predicate<Reply> which) {
        return replies(which.and(reply -> reply.good() && reply.ended >= from && reply.ended < to)).stream()
                        .mapToDouble(Reply::work)
                        .sum()
                / (size * (to - from));
    }

    double answered(Predicate<Reply> which) {
        return (double) replies(which.and(Reply::good)).size() / replies(which).size();
    }

    /** The 99th percentile of the time that good answers took. */
    double p99(Predicate<Reply> which) {
        double[] times = replies(which.and(Reply::good)).stream()
                .mapToDouble(reply -> reply.ended - reply.sent)
                .sorted()
                .toArray();
        return times.length == 0 ? Double.NaN : times[(int) (0.99 * (times.length - 1))];
    }

    private void send(Service service, Route route) {
        double sent = now();
        Map<String, String> headers = Map.of(DeadlineHeaders.REMAINING, Long.toString(route.budgetMillis));
        service.receive(route, headers, run -> {
            boolean inTime = now() - sent <= route.budgetMillis;
            replies.add(new Reply(route, sent, now(), run.status, run.work, inTime, run.wrote));
        });
    }

    private double gap(double perSecond) {
        return -Math.log(1 - random.nextDouble()) * 1000 / perSecond;
    }
}
