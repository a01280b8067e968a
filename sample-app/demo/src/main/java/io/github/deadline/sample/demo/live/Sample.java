package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Visit;

/**
 * One point on each chart, from what ended in about one second.
 *
 * @param offered requests sent, per second
 * @param goodput requests answered within their budget, per second
 * @param utilisation the share of the pool's time that was in use, in percent
 * @param amplification calls to the venue for each request sent
 */
record Sample(
        boolean starter,
        double offered,
        double goodput,
        double p99Millis,
        double poolWaitMillis,
        double utilisation,
        double amplification) {

    static Sample of(Controls controls, double seconds, long sent, long venueCalls, Measures ended) {
        // A connection's time counts when it is given back, so one second can be credited with more than it had.
        double utilisation = Math.min(1, ended.connectionTime() / 1000 / seconds / controls.poolSize());
        return new Sample(
                controls.starter(),
                sent / seconds,
                ended.count(Visit::succeededInTime) / seconds,
                ended.waited(0.99),
                ended.poolWait(0.99),
                100 * utilisation,
                sent == 0 ? 0 : (double) venueCalls / sent);
    }
}
