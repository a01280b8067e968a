/** RestTemplate and RestClient, and the wiring that they share with WebClient. */
@NullMarked
package io.github.deadline.internal.integration.client;

import org.jspecify.annotations.NullMarked;
