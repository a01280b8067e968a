/** Carries a budget to the threads that do a request's work, and keeps it from work that outlives the request. */
@NullMarked
package io.github.deadline.internal.integration.executor;

import org.jspecify.annotations.NullMarked;
