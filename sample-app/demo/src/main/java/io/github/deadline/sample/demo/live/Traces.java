package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each request's spans until its work has all ended, which may be long after its customer has left. */
final class Traces {

    /** In samples. More than the 30 s for which a request can wait in HikariCP. */
    private static final int MEMORY = 40;

    private final boolean starter;
    private final Map<String, Trace> open = new LinkedHashMap<>();

    Traces(boolean starter) {
        this.starter = starter;
    }

    /** Takes what ended during one sample, and gives the requests that are now complete, oldest first. */
    List<Waterfall> add(List<Visit> visits, List<Span> spans) {
        visits.forEach(visit -> trace(visit.traceId()).visit = visit);
        spans.forEach(span -> trace(span.traceId()).spans.add(span));
        List<Waterfall> complete = new ArrayList<>();
        for (Iterator<Trace> traces = open.values().iterator(); traces.hasNext(); ) {
            Trace trace = traces.next();
            trace.age++;
            Waterfall waterfall = trace.visit == null ? null : new Waterfall(starter, trace.visit, trace.spans);
            if (waterfall != null && waterfall.isComplete()) {
                complete.add(waterfall);
                traces.remove();
            } else if (trace.age > MEMORY) {
                traces.remove();
            }
        }
        return complete;
    }

    private Trace trace(String id) {
        return open.computeIfAbsent(id, absent -> new Trace());
    }

    private static final class Trace {
        final List<Span> spans = new ArrayList<>();

        @Nullable
        Visit visit;

        int age;
    }
}
