/** What an idempotency key costs. */
@NullMarked
package io.github.deadline.benchmarks.idempotency;

import org.jspecify.annotations.NullMarked;
