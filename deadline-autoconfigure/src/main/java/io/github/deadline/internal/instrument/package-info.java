/** What the adapters for Spring's HTTP clients share. */
@NullMarked
package io.github.deadline.internal.instrument;

import org.jspecify.annotations.NullMarked;
