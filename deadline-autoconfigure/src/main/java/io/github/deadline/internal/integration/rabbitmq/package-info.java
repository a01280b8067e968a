/**
 * Counts what is published to RabbitMQ as a write.
 *
 * <p>A transacted channel counts at the commit if it has joined Spring's transaction, and otherwise at once. The wait
 * for a confirm or a commit cannot be timed, so it shows as the handler's own time.
 */
@NullMarked
package io.github.deadline.internal.integration.rabbitmq;

import org.jspecify.annotations.NullMarked;
