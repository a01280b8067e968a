/** Spring Cloud LoadBalancer's service ids and retries. */
@NullMarked
package io.github.deadline.internal.integration.loadbalancer;

import org.jspecify.annotations.NullMarked;
