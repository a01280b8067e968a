/** Applies {@link io.github.deadline.WithDeadline} to bean methods. */
@NullMarked
package io.github.deadline.internal.integration.annotation;

import org.jspecify.annotations.NullMarked;
