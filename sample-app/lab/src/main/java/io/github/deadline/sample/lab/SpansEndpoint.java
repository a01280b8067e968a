package io.github.deadline.sample.lab;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;

/** Keeps the service's spans until the demo collects them, in place of a tracing server. */
@Endpoint(id = "spans")
class SpansEndpoint extends SpanHandler {

    private final BlockingQueue<Span> finished = new LinkedBlockingQueue<>(200_000);
    private final AtomicInteger open = new AtomicInteger();

    @DeleteOperation
    SpanBatch collect() {
        // Counted first, so that a batch with nothing open is complete.
        int stillOpen = open.get();
        List<Span> spans = new ArrayList<>();
        finished.drainTo(spans);
        return new SpanBatch(spans, stillOpen);
    }

    @Override
    public boolean begin(TraceContext context, MutableSpan span, TraceContext parent) {
        open.incrementAndGet();
        return true;
    }

    @Override
    public boolean end(TraceContext context, MutableSpan span, Cause cause) {
        if (cause == Cause.FINISHED) {
            Map<String, String> tags = new HashMap<>(span.tags());
            tags.keySet().removeIf(key -> !key.startsWith("deadline.") && !key.equals("status"));
            finished.offer(new Span(
                    span.traceId(),
                    span.localServiceName(),
                    kindOf(span),
                    span.startTimestamp(),
                    span.finishTimestamp(),
                    tags));
        }
        open.decrementAndGet();
        return true;
    }

    private static Span.Kind kindOf(MutableSpan span) {
        if (span.kind() == null) {
            return Span.Kind.valueOf(span.name());
        }
        return span.kind() == brave.Span.Kind.SERVER ? Span.Kind.REQUEST : Span.Kind.CALL;
    }
}
