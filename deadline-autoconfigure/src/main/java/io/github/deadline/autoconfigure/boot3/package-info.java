/** Wiring for Spring Boot 3 that applications exclude by its name, which therefore stays. */
@NullMarked
package io.github.deadline.autoconfigure.boot3;

import org.jspecify.annotations.NullMarked;
