/** Counts what is sent or received over JMS as a write. */
@NullMarked
package io.github.deadline.internal.integration.jms;

import org.jspecify.annotations.NullMarked;
