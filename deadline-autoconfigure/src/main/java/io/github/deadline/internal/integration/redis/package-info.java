/** Puts Redis commands that go through Lettuce under the budget. */
@NullMarked
package io.github.deadline.internal.integration.redis;

import org.jspecify.annotations.NullMarked;
