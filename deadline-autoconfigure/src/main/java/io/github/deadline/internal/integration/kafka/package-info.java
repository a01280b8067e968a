/** Counts what is sent to Kafka as a write. */
@NullMarked
package io.github.deadline.internal.integration.kafka;

import org.jspecify.annotations.NullMarked;
