package io.github.deadline.internal.policy.admission;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A resource that has turned requests away lately, or is limited to a learned size.
 *
 * @param size how many requests may use it at once, or null where that is not known
 * @param learned whether the starter has learned that size
 * @param refused the requests that it has turned away since it was last calm, by route
 */
public record Bottleneck(
        Resource.Kind kind,
        String name,
        @Nullable Integer size,
        boolean learned,
        int waiting,
        SortedMap<String, Long> refused) {}
