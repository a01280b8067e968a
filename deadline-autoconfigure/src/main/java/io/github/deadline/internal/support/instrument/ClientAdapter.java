package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.budget.Coverage;
import org.jspecify.annotations.Nullable;

/** Puts one family of HTTP clients, and their builders, under the budget. */
public interface ClientAdapter {

    /** False for other types, and for mocks and proxies, which send nothing themselves. */
    boolean supports(Object client);

    /** The client to use in place of {@code client}, which may be the same one. Repeating it changes nothing. */
    Object instrument(Object client);

    /** Undoes {@link #instrument}, for an excluded bean that came from an instrumented builder. */
    Object restore(Object client);

    /** Instruments, in place, a builder or template that cannot be replaced. */
    default void customize(Object builder) {
        instrument(builder);
    }

    /** What keeps any client of the family from being covered in full. Null if nothing does. */
    default @Nullable Coverage probe() {
        return null;
    }

    /** How far the calls of an {@code instrumented} client are bounded. */
    default Coverage coverage(Object instrumented) {
        return Coverage.enforced(Coverage.Kind.CLIENT);
    }
}
