/** Puts the application's Resilience4j instances under the budget. */
@NullMarked
package io.github.deadline.internal.integration.resilience4j;

import org.jspecify.annotations.NullMarked;
