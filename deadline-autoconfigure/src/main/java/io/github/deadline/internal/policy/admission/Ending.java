package io.github.deadline.internal.policy.admission;

/** How a turn at a resource ended. */
public enum Ending {
    /** The work was done, in time or not. */
    SERVED,
    /** The time ran out, so the work would have taken longer than it shows. */
    CUT,
    /** The resource said that it is overloaded. */
    REFUSED,
    /** It says nothing of the load, as an error or a stream does not. */
    UNMEASURED
}
