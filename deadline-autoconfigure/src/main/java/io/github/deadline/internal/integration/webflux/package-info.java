/** Applies the inbound policy to WebFlux exchanges. */
@NullMarked
package io.github.deadline.internal.integration.webflux;

import org.jspecify.annotations.NullMarked;
