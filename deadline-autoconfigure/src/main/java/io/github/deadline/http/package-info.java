/** For HTTP clients that the starter cannot find by itself. */
@NullMarked
package io.github.deadline.http;

import org.jspecify.annotations.NullMarked;
