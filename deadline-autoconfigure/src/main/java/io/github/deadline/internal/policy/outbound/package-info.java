/** What every HTTP client shares: a dependency's settings, and the budget and outcome of each attempt. */
@NullMarked
package io.github.deadline.internal.policy.outbound;

import org.jspecify.annotations.NullMarked;
