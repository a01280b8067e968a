/** Work that is no inbound request: jobs, and what is done once for everyone. */
@NullMarked
package io.github.deadline.internal.policy.work;

import org.jspecify.annotations.NullMarked;
