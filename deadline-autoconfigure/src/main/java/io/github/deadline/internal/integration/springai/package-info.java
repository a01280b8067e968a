/** Treats Spring AI's model calls as the reads that they are. */
@NullMarked
package io.github.deadline.internal.integration.springai;

import org.jspecify.annotations.NullMarked;
