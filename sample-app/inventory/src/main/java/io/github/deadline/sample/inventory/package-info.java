/** Counts the seats, and asks each venue what they cost. */
@NullMarked
package io.github.deadline.sample.inventory;

import org.jspecify.annotations.NullMarked;
