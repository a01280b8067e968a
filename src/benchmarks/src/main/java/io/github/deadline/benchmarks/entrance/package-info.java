/** What the limit at the entrance costs. */
@NullMarked
package io.github.deadline.benchmarks.entrance;

import org.jspecify.annotations.NullMarked;
