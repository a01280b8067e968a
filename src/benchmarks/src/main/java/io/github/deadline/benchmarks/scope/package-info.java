/** What a scope and its alarm cost, beside grpc-java's context. */
@NullMarked
package io.github.deadline.benchmarks.scope;

import org.jspecify.annotations.NullMarked;
