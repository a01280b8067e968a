package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The latest requests that were late, stopped or answered by a fallback, each with its time account. */
public final class RecentRequests implements Events {

    private static final int KEPT = 50;

    /** For each outcome, so that a flood of refusals leaves room for the few requests that show their cause. */
    private static final int KEPT_A_SECOND = 5;

    private final Clock clock;
    private final ApplicationFrames frames;
    private final Map<Outcome, RateLimit> limits = new EnumMap<>(Outcome.class);
    private final Deque<Entry> entries = new ArrayDeque<>();

    /**
     * One request.
     *
     * @param at when it ended
     * @param timeMs where its time went
     * @param slowest null where an open breaker turned a call away, and nothing was slow
     * @param lateReason why it was not stopped at its deadline, as in {@code overruns}
     */
    public record Entry(
            String at,
            String route,
            String outcome,
            int status,
            long tookMs,
            @Nullable Long budgetMs,
            Map<String, Long> timeMs,
            @Nullable Slowest slowest,
            @Nullable String lateReason,
            @Nullable String openBreaker,
            @Nullable String traceId) {}

    public RecentRequests(Clock clock, ApplicationFrames frames) {
        this.clock = clock;
        this.frames = frames;
        for (Outcome outcome : Outcome.values()) {
            limits.put(outcome, new RateLimit(clock, KEPT_A_SECOND));
        }
    }

    @Override
    public void requestTroubled(Budget budget, int status) {
        Outcome outcome = Outcome.of(budget.request(), status);
        if (Objects.requireNonNull(limits.get(outcome)).take() >= 0) {
            add(entry(budget, outcome, status));
        }
    }

    /** The newest first. */
    synchronized List<Entry> entries() {
        return List.copyOf(entries);
    }

    private synchronized void add(Entry entry) {
        entries.addFirst(entry);
        if (entries.size() > KEPT) {
            entries.removeLast();
        }
    }

    private Entry entry(Budget budget, Outcome outcome, int status) {
        RequestState request = budget.request();
        Origin origin = request.origin();
        FinishReason reason = request.setbacks().reasonForLateness();
        boolean slow = request.setbacks().isLate() || request.setbacks().openBreaker() == null;
        Map<String, Long> time = new LinkedHashMap<>();
        request.timeParts().forEach(part -> time.put(part.name(), part.nanos() / Nanos.MILLISECOND));
        return new Entry(
                Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
                request.route(),
                outcome.label(),
                status,
                (clock.nanoTime() - request.arrivalNanos()) / Nanos.MILLISECOND,
                budget.grantedNanos() == Nanos.UNLIMITED ? null : budget.grantedNanos() / Nanos.MILLISECOND,
                time,
                slow ? Slowest.of(request, origin == null ? null : origin.handler(), frames) : null,
                reason == null ? null : reason.label(),
                request.setbacks().openBreaker(),
                origin == null ? null : origin.traceId());
    }
}
