package io.github.deadline.internal.reporting;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * How long one route's answers take in ordinary times. It is measured in spells, and the middle one counts, so that
 * neither warm-up nor an incident moves it.
 */
final class UsualLatency {

    /** A spell lasts a minute, and then until it has this many answers. */
    static final int FULL_SPELL = 100;

    private static final long SHORTEST_SPELL = TimeUnit.MINUTES.toNanos(1);
    private static final int SPELLS_KEPT = 60;

    /** The first answers load classes, open connections and fill caches. */
    private static final int WARM_UP = 5;

    /** With more requests than one in this many going wrong, a spell is an incident. */
    private static final int INCIDENT = 20;

    private final CombiningLock lock = new CombiningLock();
    private final Deque<Estimate> spells = new ArrayDeque<>();
    private final Histogram answers = Millis.histogram(1);
    private int warmUp = WARM_UP;
    private long troubled;
    private long everTroubled;
    private long startNanos;

    /** {@code stopped} counts the requests that were stopped or answered by a fallback, since the start. */
    record Estimate(long samples, double p99Millis, long stopped) {}

    void answered(long now, long nanos) {
        lock.change(() -> countAnswer(now, nanos));
    }

    /** A request was stopped, or was answered by a fallback. An incident drops the spell that it falls in. */
    void troubled(long now) {
        lock.change(() -> countTrouble(now));
    }

    Estimate estimate() {
        return lock.read(this::middleSpell);
    }

    private void countAnswer(long now, long nanos) {
        if (warmUp > 0) {
            warmUp--;
        } else {
            enterSpell(now);
            Millis.record(answers, nanos);
        }
    }

    private void countTrouble(long now) {
        troubled++;
        everTroubled++;
        if (troubled * INCIDENT > answers.getTotalCount() + troubled) {
            beginSpell(now);
        }
    }

    private Estimate middleSpell() {
        List<Estimate> all = new ArrayList<>(spells);
        if (all.isEmpty() || answers.getTotalCount() >= FULL_SPELL) {
            all.add(current());
        }
        all.sort(Comparator.comparingDouble(Estimate::p99Millis));
        long samples = all.stream().mapToLong(Estimate::samples).sum();
        return new Estimate(samples, all.isEmpty() ? 0 : all.get((all.size() - 1) / 2).p99Millis, everTroubled);
    }

    private void enterSpell(long now) {
        if (answers.getTotalCount() == 0) {
            startNanos = now;
        } else if (answers.getTotalCount() >= FULL_SPELL && now - startNanos >= SHORTEST_SPELL) {
            spells.addLast(current());
            if (spells.size() > SPELLS_KEPT) {
                spells.removeFirst();
            }
            beginSpell(now);
        }
    }

    private void beginSpell(long now) {
        answers.reset();
        troubled = 0;
        startNanos = now;
    }

    /** Among few answers the 99th percentile is the slowest, and one outlier would decide. */
    private Estimate current() {
        long count = answers.getTotalCount();
        double percentile = count < 2 ? 100 : Math.min(99, 100 * (count - 1.5) / count);
        return new Estimate(count, answers.getValueAtPercentile(percentile) / 1e3, everTroubled);
    }
}
