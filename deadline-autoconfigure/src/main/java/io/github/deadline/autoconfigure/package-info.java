/** Wires each adapter into an application that has its library. */
@NullMarked
package io.github.deadline.autoconfigure;

import org.jspecify.annotations.NullMarked;
