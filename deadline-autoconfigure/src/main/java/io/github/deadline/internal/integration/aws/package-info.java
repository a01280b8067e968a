/** Puts the clients of the AWS SDK v2 under the budget. */
@NullMarked
package io.github.deadline.internal.integration.aws;

import org.jspecify.annotations.NullMarked;
