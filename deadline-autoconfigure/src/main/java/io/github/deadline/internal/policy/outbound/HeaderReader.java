package io.github.deadline.internal.policy.outbound;

import org.jspecify.annotations.Nullable;

/** The headers of a request or a reply, in whichever type its client keeps them. */
@FunctionalInterface
public interface HeaderReader {

    /** The first value under {@code name}, in any letter case. */
    @Nullable
    String first(String name);
}
