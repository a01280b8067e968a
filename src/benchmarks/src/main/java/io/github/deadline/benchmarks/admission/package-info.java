/** What the admission gate itself costs. */
@NullMarked
package io.github.deadline.benchmarks.admission;

import org.jspecify.annotations.NullMarked;
