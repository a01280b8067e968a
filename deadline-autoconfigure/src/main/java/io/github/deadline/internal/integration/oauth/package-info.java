/** Bounds the wait for an OAuth access token. */
@NullMarked
package io.github.deadline.internal.integration.oauth;

import org.jspecify.annotations.NullMarked;
