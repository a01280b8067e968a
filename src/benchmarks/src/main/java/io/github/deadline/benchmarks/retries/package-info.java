/** Retries and failing dependencies, on the three services of the sample. */
@NullMarked
package io.github.deadline.benchmarks.retries;

import org.jspecify.annotations.NullMarked;
