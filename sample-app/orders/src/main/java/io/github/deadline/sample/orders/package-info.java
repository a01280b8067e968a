/** Quotes prices and takes orders. */
@NullMarked
package io.github.deadline.sample.orders;

import org.jspecify.annotations.NullMarked;
