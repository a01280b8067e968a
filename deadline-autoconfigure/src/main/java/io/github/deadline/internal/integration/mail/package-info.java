/** Counts a sent mail as a write. */
@NullMarked
package io.github.deadline.internal.integration.mail;

import org.jspecify.annotations.NullMarked;
