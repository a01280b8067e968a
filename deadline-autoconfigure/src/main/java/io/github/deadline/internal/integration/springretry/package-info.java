/** Puts Spring Retry and the retries of Spring Framework 7 under the retry veto. */
@NullMarked
package io.github.deadline.internal.integration.springretry;

import org.jspecify.annotations.NullMarked;
