/** Measures the starter beside its peers. Each subpackage is one benchmark. */
@NullMarked
package io.github.deadline.benchmarks;

import org.jspecify.annotations.NullMarked;
