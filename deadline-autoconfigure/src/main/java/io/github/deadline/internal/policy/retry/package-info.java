/** Decides which retries are made, how long an attempt may take, and which failures count against a dependency. */
@NullMarked
package io.github.deadline.internal.policy.retry;

import org.jspecify.annotations.NullMarked;
