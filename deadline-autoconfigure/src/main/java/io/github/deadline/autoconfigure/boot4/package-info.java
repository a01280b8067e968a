/** Wiring that names types of Spring Boot 4. */
@NullMarked
package io.github.deadline.autoconfigure.boot4;

import org.jspecify.annotations.NullMarked;
