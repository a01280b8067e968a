/** Wiring that names types of Spring Boot 3. */
@NullMarked
package io.github.deadline.autoconfigure.boot3;

import org.jspecify.annotations.NullMarked;
