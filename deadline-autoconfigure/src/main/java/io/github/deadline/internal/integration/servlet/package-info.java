/** Applies the inbound policy to servlet requests. */
@NullMarked
package io.github.deadline.internal.integration.servlet;

import org.jspecify.annotations.NullMarked;
