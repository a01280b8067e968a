/** An optional limit on how many requests run at once, for use in an incident. */
@NullMarked
package io.github.deadline.internal.policy.entrance;

import org.jspecify.annotations.NullMarked;
