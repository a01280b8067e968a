/** Runs the shop's services as processes on loopback, and plays its customers and venues. */
@NullMarked
package io.github.deadline.sample.demo.rig;

import org.jspecify.annotations.NullMarked;
