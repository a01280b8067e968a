package io.github.deadline.internal.policy.admission;

import io.github.deadline.Phase;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Something scarce that a {@link Gate} stands in front of.
 *
 * @param size how many may use it at once, which can change at any time, or {@link #UNKNOWN}
 * @param closed whether it has gone for good
 */
public record Resource(Kind kind, String name, IntSupplier size, BooleanSupplier closed) {

    static final int UNKNOWN = Integer.MAX_VALUE;

    /** What sort of thing it is, and the phase in which a request is turned away from it. */
    public enum Kind {
        POOL(Phase.POOL),
        DEPENDENCY(Phase.HTTP),

        /** The application's own code: the processors, an executor, or a wait that the starter cannot see. */
        HANDLERS(Phase.ARRIVAL),
        /** The container's threads or event loops. */
        THREADS(Phase.ARRIVAL);

        final Phase phase;

        Kind(Phase phase) {
            this.phase = phase;
        }
    }

    static Resource ofUnknownSize(Kind kind, String name) {
        return new Resource(kind, name, () -> UNKNOWN, () -> false);
    }
}
