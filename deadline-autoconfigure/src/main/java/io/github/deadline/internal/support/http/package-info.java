/** Bounds one blocking HTTP call on each transport, for any client that sends through them. */
@NullMarked
package io.github.deadline.internal.support.http;

import org.jspecify.annotations.NullMarked;
