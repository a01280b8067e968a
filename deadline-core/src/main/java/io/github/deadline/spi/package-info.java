/** Puts a client or a server that the starter does not know under the budget. Start at {@link Integrations}. */
@NullMarked
package io.github.deadline.spi;

import org.jspecify.annotations.NullMarked;
