/** Deadlines for a connection pool that is no bean. */
@NullMarked
package io.github.deadline.jdbc;

import org.jspecify.annotations.NullMarked;
