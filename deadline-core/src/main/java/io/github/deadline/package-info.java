/** The API. Start at {@link io.github.deadline.Deadlines}. */
@NullMarked
package io.github.deadline;

import org.jspecify.annotations.NullMarked;
