/** Routes with the mistakes that the drill needs and the shop does not make. */
@NullMarked
package io.github.deadline.sample.lab.drill;

import org.jspecify.annotations.NullMarked;
