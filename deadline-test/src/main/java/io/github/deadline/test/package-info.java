/** Support for testing an application's behaviour under deadlines, with JUnit Jupiter. */
@NullMarked
package io.github.deadline.test;

import org.jspecify.annotations.NullMarked;
