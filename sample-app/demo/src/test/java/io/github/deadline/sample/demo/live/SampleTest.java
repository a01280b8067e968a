package io.github.deadline.sample.demo.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.sample.demo.rig.Measures;
import io.github.deadline.sample.demo.rig.Visit;
import io.github.deadline.sample.lab.Span;
import io.github.deadline.sample.lab.Span.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SampleTest {

    @Test
    void aBacklogsCallsAreChargedToTheRequestsThatMadeThem() {
        Traces traces = new Traces(false);
        List<Visit> left = List.of(visit("a"), visit("b"));
        List<Span> above = Stream.of("a", "b")
                .flatMap(id -> Stream.of(
                        span(id, "gateway", Kind.REQUEST),
                        span(id, "gateway", Kind.CALL),
                        span(id, "orders", Kind.REQUEST),
                        span(id, "orders", Kind.CALL)))
                .toList();
        List<Span> backlog = Stream.of("a", "b")
                .flatMap(id -> Stream.concat(
                        Collections.nCopies(3, span(id, "inventory", Kind.CALL)).stream(),
                        Stream.of(span(id, "inventory", Kind.REQUEST))))
                .toList();

        Sample first = Sample.of(Controls.CALM, 1, 2, new Measures(left, above), traces.add(left, above));
        Sample second =
                Sample.of(Controls.CALM, 1, 1, new Measures(List.of(), backlog), traces.add(List.of(), backlog));

        assertThat(first.amplification()).isNull();
        assertThat(second.amplification()).isEqualTo(3);
        assertThat(second.p99Millis()).isNull();
        assertThat(traces.add(List.of(), List.of())).isEmpty();
    }

    private static Visit visit(String id) {
        return new Visit(id, 0, 1, 500, Visit.NO_REPLY, "");
    }

    private static Span span(String id, String service, Kind kind) {
        return new Span(id, service, kind, 0, 1, Map.of());
    }
}
