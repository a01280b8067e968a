package io.github.deadline.internal.policy.sql;

/** What a piece of SQL may do. */
public enum SqlKind {
    /** A query that changes nothing, unless a routine that it calls does. */
    READ,
    /** Creates or fills a temporary table, which goes with its session. */
    SCRATCH,
    /** One statement that changes rows, all or none. */
    DML,
    /** A batch of such statements, which outside a transaction may fail half way. */
    BATCH,
    /** A change to the schema, which some databases commit at once. */
    DDL,
    /** A query that calls a routine which may write. Only the database's catalogue shows this kind. */
    ROUTINE,
    /** A change to a table that cannot roll back. Only the database's catalogue shows this kind. */
    NO_ROLLBACK,
    /** Several statements, or anything else that may write, commit, and fail half way. */
    UNCLEAR,
    /** Sets up or tidies the session. Refusing it would pass a setting or a lock on to the next borrower. */
    SESSION,
    BEGIN,
    COMMIT,
    ROLLBACK;

    public boolean isQuery() {
        return this == READ || this == ROUTINE;
    }

    /** The kind of a batch that holds this and {@code other}. */
    public SqlKind batchedWith(SqlKind other) {
        if (isUndoable() && other.isUndoable()) {
            return BATCH;
        }
        return this == DDL && other == DDL ? DDL : UNCLEAR;
    }

    private boolean isUndoable() {
        return this == DML || this == BATCH || this == SCRATCH;
    }
}
