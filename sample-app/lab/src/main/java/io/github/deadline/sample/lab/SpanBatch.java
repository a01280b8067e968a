package io.github.deadline.sample.lab;

import java.util.List;

/**
 * What a service has done since it was last asked.
 *
 * @param open how many spans have begun and not yet finished
 */
public record SpanBatch(List<Span> finished, int open) {}
