/** Puts Spring Retry under the retry veto. */
@NullMarked
package io.github.deadline.internal.springretry;

import org.jspecify.annotations.NullMarked;
