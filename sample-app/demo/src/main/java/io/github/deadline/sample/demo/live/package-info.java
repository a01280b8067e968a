/** A page that steers real traffic through the running shop and charts the result. */
@NullMarked
package io.github.deadline.sample.demo.live;

import org.jspecify.annotations.NullMarked;
