/** OpenFeign's transports and retryers. */
@NullMarked
package io.github.deadline.internal.integration.feign;

import org.jspecify.annotations.NullMarked;
