package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One point on each chart, from what ended in one shop in about one second. A figure is null if nothing measured it.
 *
 * @param at when that second ended, in milliseconds since the epoch
 * @param offered requests sent, per second
 * @param goodput requests answered within their budget, per second
 * @param utilisation the share of the pool's time that was in use, in percent
 * @param amplification calls to the venue for each request whose work came to an end
 */
record Sample(
        long at,
        boolean starter,
        double offered,
        double goodput,
        @Nullable Double p99Millis,
        @Nullable Double poolWaitMillis,
        double utilisation,
        @Nullable Double amplification) {

    static Sample of(Controls controls, double seconds, long sent, Measures ended, List<Waterfall> complete) {
        // A connection's time counts when it is given back, so one second can be credited with more than it had.
        double utilisation = Math.min(1, ended.connectionTime() / 1000 / seconds / controls.poolSize());
        boolean poolAsked = ended.spans().stream().anyMatch(span -> span.kind() == Span.Kind.POOL_WAIT);
        // This second's calls over this second's arrivals would charge a backlog's calls to the wrong requests.
        OptionalDouble amplification =
                complete.stream().mapToLong(Waterfall::venueCalls).average();
        return new Sample(
                System.currentTimeMillis(),
                controls.starter(),
                sent / seconds,
                ended.count(Visit::succeededInTime) / seconds,
                ended.visits().isEmpty() ? null : ended.waited(0.99),
                poolAsked ? ended.poolWait(0.99) : null,
                100 * utilisation,
                amplification.isPresent() ? amplification.getAsDouble() : null);
    }
}
