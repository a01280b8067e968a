/** What a statement may do and how it may be ended, for JDBC and R2DBC alike. */
@NullMarked
package io.github.deadline.internal.policy.sql;

import org.jspecify.annotations.NullMarked;
