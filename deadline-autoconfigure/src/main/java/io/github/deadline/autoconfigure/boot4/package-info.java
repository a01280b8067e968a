/** Wiring for Spring Boot 4 that applications exclude by its name, which therefore stays. */
@NullMarked
package io.github.deadline.autoconfigure.boot4;

import org.jspecify.annotations.NullMarked;
