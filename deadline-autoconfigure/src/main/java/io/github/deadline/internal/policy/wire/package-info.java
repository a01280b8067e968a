/** What a budget looks like in HTTP headers. */
@NullMarked
package io.github.deadline.internal.policy.wire;

import org.jspecify.annotations.NullMarked;
