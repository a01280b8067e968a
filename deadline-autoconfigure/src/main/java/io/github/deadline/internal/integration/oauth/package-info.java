/**
 * Bounds the wait for an OAuth access token.
 *
 * <p>Only client credentials are bounded. A refresh token and an authorization code can be used only once, so those
 * exchanges are awaited.
 */
@NullMarked
package io.github.deadline.internal.integration.oauth;

import org.jspecify.annotations.NullMarked;
