package io.github.deadline.benchmarks.overload;

import io.github.deadline.benchmarks.overload.Call.Outcome;
import io.github.deadline.benchmarks.overload.Call.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one peer made of one scenario.
 *
 * @param roundTripMillis what a statement costs on an idle pool, beyond its sleep
 */
record Score(Scenario scenario, Peer peer, List<Reply> replies, double roundTripMillis, String note) {

    static final String HEADER = """
            | | Goodput | Answers/s | Wait p99 | Refusal p50 | No-database p99 | Notes |
            |---|--:|--:|--:|--:|--:|---|
            """;

    /** An answer this quick counts as normal. */
    private static final int NORMAL_MILLIS = 250;

    /** Goodput, and the wait of the answered in brackets. */
    String cell() {
        return format("%.1f%% (%s)", 100 * goodput(), waitP99().replace(" ms", ""));
    }

    String row() {
        Stream<Reply> pings = replies.stream().filter(reply -> reply.call().route() == Call.NO_DATABASE);
        return format(
                "| %s | %.1f%% | %.0f | %s | %s | %s | %s |\n",
                peer.label,
                100 * goodput(),
                finished().count() / seconds(),
                waitP99(),
                quantile(
                        0.5,
                        sent().filter(reply -> reply.outcome() == Outcome.REFUSED)
                                .mapToDouble(Reply::millis)),
                quantile(
                        0.99,
                        pings.filter(reply -> isMeasured(reply.call().at())).mapToDouble(Reply::millis)),
                remarks());
    }

    String remarks() {
        return Stream.of(notes(), surgeTimes(), note)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; "));
    }

    private String waitP99() {
        return quantile(0.99, sent().filter(Reply::isGood).mapToDouble(this::waited));
    }

    private double goodput() {
        double poolMillis = scenario.capacity() * seconds() * 1000;
        return switch (scenario.limit) {
            case POOL_TIME -> finished().mapToDouble(this::cost).sum() / poolMillis;
            case ALL_REQUESTS -> share(sent(), Reply::isGood);
            case MOST_ANSWERS -> {
                int most = 0;
                for (double cost : sent().mapToDouble(this::cost).sorted().toArray()) {
                    poolMillis -= cost;
                    most += poolMillis >= 0 ? 1 : 0;
                }
                yield (double) finished().count() / most;
            }
        };
    }

    private String notes() {
        if (scenario.slowdown > 1 && scenario.limit != Scenario.Limit.ALL_REQUESTS) {
            return recovery();
        }
        if (scenario.routes() == 2) {
            return format(
                    "answered %.0f%% of cheap, %.0f%% of costly",
                    100 * share(sentTo(0), Reply::isGood), 100 * share(sentTo(1), Reply::isGood));
        }
        if (scenario.routes() > 2) {
            long fewest = IntStream.range(0, scenario.routes())
                    .mapToLong(route -> sentTo(route).filter(Reply::isGood).count())
                    .min()
                    .orElse(0);
            return "fewest answers of any route: " + fewest;
        }
        if (scenario.leastJava > 17) {
            return database()
                            .filter(reply -> reply.endedAt() > scenario.seconds)
                            .count() + " waiting at the peak";
        }
        return "";
    }

    /** How long a surge took to be served at the pace that it was scored at, and how long it left a mark. */
    private String surgeTimes() {
        if (!scenario.surges || goodput() < 0.5) {
            return "";
        }
        double pace = finished().count() / seconds();
        double settled = DoubleStream.iterate(Scenario.SURGE_FROM, at -> at < Scenario.SURGE_FROM + 5, at -> at + 0.1)
                .filter(at -> answeredInSecondFrom(at) < 0.75 * pace)
                .map(at -> at + 0.1 - Scenario.SURGE_FROM)
                .max()
                .orElse(0);
        return format("up to pace after %.1f s; %s", settled, recovery());
    }

    private long answeredInSecondFrom(double at) {
        return database()
                .filter(reply -> reply.isGood() && reply.endedAt() >= at && reply.endedAt() < at + 1)
                .count();
    }

    /** The first moment from which a second's requests are at least 95% normal. */
    private String recovery() {
        Predicate<Reply> normal = reply -> reply.isGood() && (scenario.surges || reply.millis() < NORMAL_MILLIS);
        return DoubleStream.iterate(scenario.measuredUntil, at -> at + 1 <= scenario.seconds, at -> at + 0.1)
                .filter(at -> share(sentBetween(at, at + 1), normal) >= 0.95)
                .mapToObj(at -> format("normal after %.1f s", at - scenario.measuredUntil))
                .min(Comparator.naturalOrder())
                .orElse("not normal by the end");
    }

    /** The connection time that a request needs. */
    private double cost(Reply reply) {
        Work work = reply.call().work();
        return reply.call().millis() * scenario.slowdown * work.connections + work.roundTrips * roundTripMillis;
    }

    private double waited(Reply reply) {
        return reply.millis() - reply.call().millis() * scenario.slowdown;
    }

    private Stream<Reply> database() {
        return replies.stream().filter(reply -> reply.call().route() != Call.NO_DATABASE);
    }

    private Stream<Reply> finished() {
        return database().filter(reply -> reply.isGood() && isMeasured(reply.endedAt()));
    }

    private Stream<Reply> sent() {
        return sentBetween(scenario.measuredFrom, scenario.measuredUntil);
    }

    private Stream<Reply> sentTo(int route) {
        return sent().filter(reply -> reply.call().route() == route);
    }

    private Stream<Reply> sentBetween(double from, double to) {
        return database()
                .filter(reply -> reply.call().at() >= from && reply.call().at() < to);
    }

    private boolean isMeasured(double at) {
        return at >= scenario.measuredFrom && at < scenario.measuredUntil;
    }

    private double seconds() {
        return scenario.measuredUntil - scenario.measuredFrom;
    }

    private static double share(Stream<Reply> replies, Predicate<Reply> which) {
        return replies.mapToInt(reply -> which.test(reply) ? 1 : 0).average().orElse(0);
    }

    private static String quantile(double quantile, DoubleStream millis) {
        double[] sorted = millis.sorted().toArray();
        return sorted.length == 0 ? "-" : format("%.0f ms", sorted[(int) Math.ceil(quantile * sorted.length) - 1]);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
