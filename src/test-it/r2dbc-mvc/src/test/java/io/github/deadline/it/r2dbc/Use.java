package io.github.deadline.it.r2dbc;

import io.github.deadline.differential.Operation;

/** What a random handler may do with R2DBC. */
enum Use implements Operation {
    READ(Effect.READ),
    READS_SIDE_BY_SIDE(Effect.READ),
    READ_IN_TRANSACTION(Effect.READ),
    INSERT(Effect.WRITE),
    INSERT_WITHOUT_PARAMETERS(Effect.WRITE),
    INSERT_RETURNING(Effect.WRITE),
    WRITING_FUNCTION(Effect.WRITE),
    INSERT_IN_TRANSACTION(Effect.WRITE),
    WRITE_FIRST(Effect.TRANSACTION),
    WRITE_LAST(Effect.TRANSACTION);

    private final Effect effect;

    Use(Effect effect) {
        this.effect = effect;
    }

    @Override
    public Effect effect() {
        return effect;
    }
}
