/** Puts gRPC's servers and clients under the budget. */
@NullMarked
package io.github.deadline.internal.integration.grpc;

import org.jspecify.annotations.NullMarked;
