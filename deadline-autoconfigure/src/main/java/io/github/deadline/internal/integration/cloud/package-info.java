/** Spring Cloud: the gateways, the load balancer and OpenFeign's wiring. */
@NullMarked
package io.github.deadline.internal.integration.cloud;

import org.jspecify.annotations.NullMarked;
