/** Serves the integrations that others write against the SPI. */
@NullMarked
package io.github.deadline.internal.extension;

import org.jspecify.annotations.NullMarked;
