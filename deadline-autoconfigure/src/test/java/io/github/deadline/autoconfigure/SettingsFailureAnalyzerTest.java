package io.github.deadline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.mock.env.MockEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class SettingsFailureAnalyzerTest {

    @ImportAutoConfiguration(DeadlineAutoConfiguration.class)
    static class WithoutResilience4j {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        deadline.dependencies.stock.retry.max-retries=2 | 'retry', 'max-concurrent' and 'breaker' under
        deadline.dependencies.stock.format=rfc-3339     | 'header' under 'deadline.dependencies' must be set
        deadline.dependencies.default.hosts=stock       | 'deadline.dependencies.default.hosts' cannot be set
        """)
    void aSettingThatCannotWorkIsReportedWithoutAStackTrace(String setting, String reason, CapturedOutput output) {
        var application = new SpringApplicationBuilder(WithoutResilience4j.class)
                .web(WebApplicationType.NONE)
                .properties(setting);

        assertThatException().isThrownBy(application::run);

        assertThat(output.getAll())
                .containsIgnoringWhitespaces("Description: " + reason)
                .doesNotContain("Caused by");
    }

    @Test
    void otherFailuresAreLeftToBoot() {
        var analyzer = new SettingsFailureAnalyzer();
        Throwable placeholder =
                catchThrowable(() -> new MockEnvironment().resolveRequiredPlaceholders("${deadline.x}"));

        assertThat(placeholder).hasMessageContaining("'deadline.x'");
        assertThat(analyzer.analyze(placeholder)).isNull();
        assertThat(analyzer.analyze(new IllegalStateException("The tax deadline has passed")))
                .isNull();
        assertThat(analyzer.analyze(new IllegalStateException())).isNull();
    }
}
