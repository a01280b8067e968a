/**
 * Bounds WebClient, with a filter that runs after the application's own.
 *
 * <p>On Apache the budget header is set before the wait for the pool, and so includes it. The transport's own retries
 * are not counted, and a connect or a TLS handshake goes on after its call was cut.
 */
@NullMarked
package io.github.deadline.internal.integration.webclient;

import org.jspecify.annotations.NullMarked;
