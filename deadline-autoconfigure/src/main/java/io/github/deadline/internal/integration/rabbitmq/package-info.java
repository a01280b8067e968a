/** Counts what is published to RabbitMQ as a write. */
@NullMarked
package io.github.deadline.internal.integration.rabbitmq;

import org.jspecify.annotations.NullMarked;
