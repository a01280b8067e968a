package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one request from each sample, since its spans may keep coming long after its customer has left. */
final class Waterfalls {

    /** In samples. More than the 30 s for which a request can wait in HikariCP. */
    private static final int MEMORY = 40;

    private final Deque<Batch> batches = new ArrayDeque<>();

    record Waterfall(boolean starter, Visit visit, List<Span> spans) {

        /** Whether every call from one of our services to the next has been worked off there. */
        boolean isComplete() {
            return count("gateway", Span.Kind.REQUEST) == 1
                    && count("orders", Span.Kind.REQUEST) == count("gateway", Span.Kind.CALL)
                    && count("inventory", Span.Kind.REQUEST) == count("orders", Span.Kind.CALL);
        }

        private long count(String service, Span.Kind kind) {
            return spans.stream()
                    .filter(span -> span.kind() == kind && span.service().equals(service))
                    .count();
        }
    }

    private record Batch(boolean starter, @Nullable Visit followed, List<Span> spans) {}

    void add(boolean starter, List<Visit> visits, List<Span> spans) {
        batches.addFirst(new Batch(starter, visits.isEmpty() ? null : visits.get(visits.size() / 2), spans));
        if (batches.size() > MEMORY) {
            batches.removeLast();
        }
    }

    /** The newest request whose work has all ended. */
    @Nullable
    Waterfall newest() {
        for (Batch batch : batches) {
            Visit visit = batch.followed();
            if (visit != null) {
                Waterfall waterfall = new Waterfall(batch.starter(), visit, spansOf(visit));
                if (waterfall.isComplete()) {
                    return waterfall;
                }
            }
        }
        return null;
    }

    private List<Span> spansOf(Visit visit) {
        return batches.stream()
                .flatMap(batch -> batch.spans().stream())
                .filter(span -> span.traceId().equals(visit.traceId()))
                .toList();
    }
}
