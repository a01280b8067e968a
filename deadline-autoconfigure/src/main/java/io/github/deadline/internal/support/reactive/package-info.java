/** How a budget travels through, and ends, a Reactor chain. Shared by the reactive adapters. */
@NullMarked
package io.github.deadline.internal.support.reactive;

import org.jspecify.annotations.NullMarked;
