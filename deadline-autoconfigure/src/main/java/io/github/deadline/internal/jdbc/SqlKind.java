package io.github.deadline.internal.jdbc;

/** What a piece of SQL may do, as far as its text shows. */
enum SqlKind {
    /** A query that changes nothing. */
    READ,
    /** A query that calls a function we do not know. */
    FUNCTION,
    /** One statement that changes rows, all or none. */
    DML,
    /** Several statements, a procedure or anything else that may write, and may fail half way. */
    UNCLEAR,
    /** A change to the schema, which some databases commit at once. */
    DDL,
    /** Sets up or tidies the session. Refusing it would pass a setting or a lock on to the next borrower. */
    SESSION,
    BEGIN,
    COMMIT,
    ROLLBACK;

    boolean isQuery() {
        return this == READ || this == FUNCTION;
    }

    /** The kind of a batch that holds this and {@code other}. */
    SqlKind batchedWith(SqlKind other) {
        return this == DDL || other == DDL ? DDL : UNCLEAR;
    }
}
