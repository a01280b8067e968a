/** What binding adds to a call through Resilience4j. */
@NullMarked
package io.github.deadline.benchmarks.resilience;

import org.jspecify.annotations.NullMarked;
