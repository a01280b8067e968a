/** A request's budget, and the one place that decides how long a step may take. */
@NullMarked
package io.github.deadline.internal.budget;

import org.jspecify.annotations.NullMarked;
