/** Gives an inbound request its budget, and words the reply when that runs out. */
@NullMarked
package io.github.deadline.internal.policy.inbound;

import org.jspecify.annotations.NullMarked;
