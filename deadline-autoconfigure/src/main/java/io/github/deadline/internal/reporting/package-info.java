/** Turns events into figures, meters, spans, logs and Actuator endpoints. */
@NullMarked
package io.github.deadline.internal.reporting;

import org.jspecify.annotations.NullMarked;
