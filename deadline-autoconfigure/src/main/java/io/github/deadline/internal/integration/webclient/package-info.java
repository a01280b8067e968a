/** Bounds WebClient, with a filter that runs after the application's own. */
@NullMarked
package io.github.deadline.internal.integration.webclient;

import org.jspecify.annotations.NullMarked;
