/** Carries the budget into R2DBC's pool and running statements, and keeps writes whole. */
@NullMarked
package io.github.deadline.internal.integration.r2dbc;

import org.jspecify.annotations.NullMarked;
