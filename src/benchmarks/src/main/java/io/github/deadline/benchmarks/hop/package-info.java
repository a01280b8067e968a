/** What the starter adds to a thread hop. */
@NullMarked
package io.github.deadline.benchmarks.hop;

import org.jspecify.annotations.NullMarked;
