/** Carries the budget into connection pools and running statements, and keeps writes whole. */
@NullMarked
package io.github.deadline.internal.integration.jdbc;

import org.jspecify.annotations.NullMarked;
