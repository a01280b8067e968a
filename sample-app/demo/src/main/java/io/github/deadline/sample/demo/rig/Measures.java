package io.github.deadline.sample.demo.rig;

import io.github.deadline.sample.lab.Span;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Figures drawn from what the customers saw and from the services' spans. Times are in milliseconds. */
public record Measures(Collection<Visit> visits, Collection<Span> spans) {

    public long count(Predicate<Visit> test) {
        return visits.stream().filter(test).count();
    }

    public double percent(Predicate<Visit> test) {
        return 100.0 * count(test) / visits.size();
    }

    public double waited(double quantile) {
        return quantile(visits.stream().mapToDouble(Visit::waitedMillis), quantile);
    }

    /** The wait for one of inventory's connections, whether or not it got one. */
    public double poolWait(double quantile) {
        return quantile(inventory(Span.Kind.POOL_WAIT), quantile);
    }

    /** The time for which inventory held connections. */
    public double connectionTime() {
        return inventory(Span.Kind.SQL).sum();
    }

    /** The time that the three services spent on a request after its customer had gone, on average. */
    public double workAfterLeaving() {
        Map<String, Visit> byTrace = byTrace();
        return requests()
                        .mapToDouble(span -> {
                            Visit visit = byTrace.get(span.traceId());
                            return visit == null ? 0 : Math.max(0, span.end() - Math.max(span.start(), visit.end()));
                        })
                        .sum()
                / 1000
                / visits.size();
    }

    /** The furthest that any service worked past a customer's deadline, or 0 if none did. */
    public double latestWork() {
        Map<String, Visit> byTrace = byTrace();
        return requests()
                .mapToDouble(span -> {
                    Visit visit = byTrace.get(span.traceId());
                    return visit == null ? 0 : (span.end() - visit.deadline()) / 1000.0;
                })
                .reduce(0, Math::max);
    }

    private Map<String, Visit> byTrace() {
        return visits.stream().collect(Collectors.toMap(Visit::traceId, Function.identity()));
    }

    private Stream<Span> requests() {
        return spans.stream().filter(span -> span.kind() == Span.Kind.REQUEST);
    }

    private DoubleStream inventory(Span.Kind kind) {
        return spans.stream()
                .filter(span -> span.kind() == kind && span.service().equals("inventory"))
                .mapToDouble(span -> span.micros() / 1000.0);
    }

    /** By nearest rank; 0 for no values. */
    private static double quantile(DoubleStream values, double quantile) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(quantile * sorted.length) - 1];
    }
}
