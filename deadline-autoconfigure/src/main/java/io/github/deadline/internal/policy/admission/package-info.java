/** Decides who gets a contended connection pool, and turns away early those who cannot finish. */
@NullMarked
package io.github.deadline.internal.policy.admission;

import org.jspecify.annotations.NullMarked;
