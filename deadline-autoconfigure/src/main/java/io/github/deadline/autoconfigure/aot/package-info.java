/** Runtime hints. They are listed in {@code aot.factories}, so only AOT processing loads them. */
@NullMarked
package io.github.deadline.autoconfigure.aot;

import org.jspecify.annotations.NullMarked;
