/** Spring Cloud's two gateways. */
@NullMarked
package io.github.deadline.internal.integration.cloud;

import org.jspecify.annotations.NullMarked;
