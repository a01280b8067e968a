/** Applies the inbound policy to servlet requests. */
@NullMarked
package io.github.deadline.internal.servlet;

import org.jspecify.annotations.NullMarked;
