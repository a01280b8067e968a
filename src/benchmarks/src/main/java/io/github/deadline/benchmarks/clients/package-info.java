/** How late a cut call returns, and what the starter adds to a call that is not cut. */
@NullMarked
package io.github.deadline.benchmarks.clients;

import org.jspecify.annotations.NullMarked;
