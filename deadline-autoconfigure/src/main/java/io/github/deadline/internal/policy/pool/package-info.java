/** Who waits for a connection, for how long and in what order, for JDBC and R2DBC alike. */
@NullMarked
package io.github.deadline.internal.policy.pool;

import org.jspecify.annotations.NullMarked;
