/** What the starter costs a request that is in no trouble. */
@NullMarked
package io.github.deadline.benchmarks.overhead;

import org.jspecify.annotations.NullMarked;
