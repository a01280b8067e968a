/** Open-loop load on a small PostgreSQL pool, with the starter and with other limiters. */
@NullMarked
package io.github.deadline.benchmarks.overload;

import org.jspecify.annotations.NullMarked;
