/**
 * OpenFeign's transports and retryers.
 *
 * <p>Feign's transports and balancer are read through their private fields. Feign's own options set only timeouts,
 * which do not end a slow body, and the context's beans need not be those that the application passed to a balancer.
 */
@NullMarked
package io.github.deadline.internal.integration.feign;

import org.jspecify.annotations.NullMarked;
