package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.util.List;

/** One request as its customer saw it, with the spans that it has caused so far. */
record Waterfall(boolean starter, Visit visit, List<Span> spans) {

    /** Whether every call from one of our services to the next has been worked off there. */
    boolean isComplete() {
        return count("gateway", Span.Kind.REQUEST) == 1
                && count("orders", Span.Kind.REQUEST) == count("gateway", Span.Kind.CALL)
                && count("inventory", Span.Kind.REQUEST) == count("orders", Span.Kind.CALL);
    }

    long venueCalls() {
        return count("inventory", Span.Kind.CALL);
    }

    private long count(String service, Span.Kind kind) {
        return spans.stream()
                .filter(span -> span.kind() == kind && span.service().equals(service))
                .count();
    }
}
