/** Bounds RestTemplate and RestClient, by wrapping the request factory beneath their interceptors. */
@NullMarked
package io.github.deadline.internal.integration.client;

import org.jspecify.annotations.NullMarked;
