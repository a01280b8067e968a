/** Keeps the shop under load through faults, and then audits its orders and its resources. */
@NullMarked
package io.github.deadline.sample.soak;

import org.jspecify.annotations.NullMarked;
