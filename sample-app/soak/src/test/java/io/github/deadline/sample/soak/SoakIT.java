package io.github.deadline.sample.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SoakIT {

    @Test
    void aMinuteOfFaultsDamagesNoOrderAndLeaksNothing() throws Exception {
        assertThat(Soak.run(Duration.ofMinutes(1))).isEmpty();
    }
}
