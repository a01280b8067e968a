package io.github.deadline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.deadline.testing.TestSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.SpringProperties;

class FixedByAotTest {

    @ParameterizedTest
    @CsvSource({"enabled=false, deadline.enabled", "idempotency.routes[0].pattern=/a, deadline.idempotency.routes"})
    void aSettingThatCameAfterTheBuildStopsStartUp(String setting, String key) {
        SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        try {
            assertThatIllegalStateException()
                    .isThrownBy(() -> FixedByAot.check(TestSettings.bind(setting), new StaticListableBeanFactory()))
                    .withMessageContaining(key);
        } finally {
            SpringProperties.setProperty(AotDetector.AOT_ENABLED, null);
        }
    }
}
