/** For HTTP clients that the starter cannot find by itself, and for the form of its own replies. */
@NullMarked
package io.github.deadline.http;

import org.jspecify.annotations.NullMarked;
