/** What adapters share to get in front of an application's objects. */
@NullMarked
package io.github.deadline.internal.instrument;

import org.jspecify.annotations.NullMarked;
