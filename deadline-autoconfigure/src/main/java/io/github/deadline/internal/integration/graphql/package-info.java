/** Bounds GraphQL queries, which arrive as POSTs, and words their expiries. */
@NullMarked
package io.github.deadline.internal.integration.graphql;

import org.jspecify.annotations.NullMarked;
