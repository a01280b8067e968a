/** What the starter adds to an application's start-up. */
@NullMarked
package io.github.deadline.benchmarks.startup;

import org.jspecify.annotations.NullMarked;
