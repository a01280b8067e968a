/** How closely pool waits and statements end at the deadline, and what that costs. */
@NullMarked
package io.github.deadline.benchmarks.database;

import org.jspecify.annotations.NullMarked;
