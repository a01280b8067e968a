/** Puts the shop through one kind of trouble after another, and compares what happens. */
@NullMarked
package io.github.deadline.sample.demo;

import org.jspecify.annotations.NullMarked;
