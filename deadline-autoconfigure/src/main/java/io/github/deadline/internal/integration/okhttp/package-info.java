/** Puts OkHttp's clients under the budget. */
@NullMarked
package io.github.deadline.internal.integration.okhttp;

import org.jspecify.annotations.NullMarked;
