package io.github.deadline.differential;

/** One way for a handler to use a client such as Redis's or a broker's. */
public interface Operation {

    enum Effect {
        READ,
        /** It leaves no mark, and must never fail: a cache's put. */
        UPKEEP,
        /** It leaves its step's mark. */
        WRITE,
        /** Its mark stands or falls with the SQL transaction around it. */
        JOINED_WRITE,
        /** It holds a lock while its body runs. */
        LOCK,
        /** It leaves its mark and runs its body in a transaction of the client's own. */
        TRANSACTION
    }

    Effect effect();
}
