package io.github.deadline.internal.policy.sql;

/** The databases whose SQL the starter reads differently. */
public enum Dialect {
    POSTGRESQL,
    /** MySQL and MariaDB. */
    MYSQL,
    H2,
    OTHER
}
