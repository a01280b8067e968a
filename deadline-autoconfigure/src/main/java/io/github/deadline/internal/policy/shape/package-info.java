/** Names statements, calls and errors for reports, without the values and credentials in them. */
@NullMarked
package io.github.deadline.internal.policy.shape;

import org.jspecify.annotations.NullMarked;
