package io.github.deadline.autoconfigure;

import io.github.deadline.properties.DeadlineProperties;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.Assert;

/** AOT processing settles which beans exist. A setting that needs other beans must not then be ignored in silence. */
final class FixedByAot {

    private static final String FIX = " has no effect, since it was not set when the application was AOT-processed";

    private FixedByAot() {}

    static void check(DeadlineProperties properties, BeanFactory beans) {
        if (AotDetector.useGeneratedArtifacts()) {
            Assert.state(properties.enabled(), "'deadline.enabled=false'" + FIX + ". Use 'deadline.mode=observe'");
            Assert.state(
                    properties.idempotency().routes().isEmpty() || beans.containsBean("deadlineIdempotencyStore"),
                    "'deadline.idempotency.routes'" + FIX);
        }
    }
}
