package io.github.deadline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class ForwardedPeersTest {

    @ParameterizedTest
    @CsvSource({
        "org.eclipse.jetty.server.Server, NATIVE, none, true",
        "io.undertow.Undertow, '', kubernetes, true",
        "io.undertow.Undertow, framework, kubernetes, false",
        "org.eclipse.jetty.server.Server, '', none, false",
        "org.apache.catalina.Server, native, none, false"
    })
    void onlyJettysAndUndertowsNativeSupportHidesThePeer(
            String server, String strategy, String platform, boolean hidden) {
        MockEnvironment environment = new MockEnvironment()
                .withProperty("server.forward-headers-strategy", strategy)
                .withProperty("spring.main.cloud-platform", platform);

        assertThat(ForwardedPeers.areHidden(environment, server::equals)).isEqualTo(hidden);
    }
}
