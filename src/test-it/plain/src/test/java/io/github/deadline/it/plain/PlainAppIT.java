package io.github.deadline.it.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.util.ClassUtils;

/** An app whose only dependency is the starter. */
@SpringBootTest(classes = PlainAppIT.App.class)
class PlainAppIT {

    @Test
    void runsTheBuiltJarOnTheChosenBootLine() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
        assertThat(Deadlines.class.getResource("Deadlines.class")).hasProtocol("jar");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.zaxxer.hikari.HikariDataSource",
                "io.github.resilience4j.core.Registry",
                "io.micrometer.core.instrument.MeterRegistry",
                "jakarta.servlet.Filter",
                "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                "org.springframework.http.HttpHeaders",
                "org.springframework.jdbc.core.JdbcTemplate",
                "reactor.core.publisher.Mono"
            })
    void starterForcesNoLibraryOnTheApp(String type) {
        assertThat(ClassUtils.isPresent(type, null)).isFalse();
    }

    @Test
    void scopeBoundsWorkOutsideAnyRequest() {
        try (var scope = Deadlines.within(Duration.ZERO)) {
            assertThatExceptionOfType(DeadlineExceededException.class).isThrownBy(Deadlines::check);
        }
        assertThat(Deadlines.current()).isEmpty();
    }

    @EnableAutoConfiguration
    static class App {}
}
