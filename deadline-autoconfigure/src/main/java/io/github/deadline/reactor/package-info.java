/** The API for Reactor chains. */
@NullMarked
package io.github.deadline.reactor;

import org.jspecify.annotations.NullMarked;
