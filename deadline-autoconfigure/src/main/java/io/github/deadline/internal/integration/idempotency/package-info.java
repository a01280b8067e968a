/** Runs a keyed write once, and gives its answer to every repeat, through a table that all instances share. */
@NullMarked
package io.github.deadline.internal.integration.idempotency;

import org.jspecify.annotations.NullMarked;
