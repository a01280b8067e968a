/** The monotonic clock and the timer that it drives. */
@NullMarked
package io.github.deadline.internal.time;

import org.jspecify.annotations.NullMarked;
