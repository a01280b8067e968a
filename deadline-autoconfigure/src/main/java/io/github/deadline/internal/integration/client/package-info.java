/**
 * RestTemplate and RestClient, and the wiring that they share with WebClient.
 *
 * <p>On every transport but Apache, the transport's own retries are not counted, and the budget header keeps its first
 * value across a redirect. On Reactor Netty the header is set before the wait for the pool, and so includes it.
 *
 * <p>Some work outlasts a call that was cut. A TLS handshake that Reactor Netty, or Jetty on HTTP/2, began for its pool
 * goes on, and HttpURLConnection may drain a body of known length under 256 KB before it closes. A connect of
 * HttpURLConnection that has begun is not lengthened when the deadline is lifted.
 */
@NullMarked
package io.github.deadline.internal.integration.client;

import org.jspecify.annotations.NullMarked;
