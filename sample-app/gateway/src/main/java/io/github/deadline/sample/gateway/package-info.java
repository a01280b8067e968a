/** The shop's entrance, where each request gets its budget. */
@NullMarked
package io.github.deadline.sample.gateway;

import org.jspecify.annotations.NullMarked;
