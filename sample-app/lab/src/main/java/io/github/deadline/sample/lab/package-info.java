/** Lets the demo slow a running service and watch it. It works alike with the starter on and off. */
@NullMarked
package io.github.deadline.sample.lab;

import org.jspecify.annotations.NullMarked;
