/** What adapters share to get in front of an application's objects. */
@NullMarked
package io.github.deadline.internal.support.instrument;

import org.jspecify.annotations.NullMarked;
