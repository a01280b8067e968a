package io.github.deadline.it.containers;

import static io.github.deadline.it.containers.Caller.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every request comes from loopback. The other addresses are only text in its headers. */
class TrustIT {

    private static final String X_FORWARDED_FOR = "X-Forwarded-For";
    private static final String FORWARDED = "Forwarded";

    @ParameterizedTest
    @ValueSource(strings = {"server.forward-headers-strategy=native", "spring.main.cloud-platform=kubernetes"})
    void nativeSupportHidesThePeerSoNoForwardedRequestIsBelieved(String setting) {
        try (var app = Apps.start(setting)) {
            Caller caller = Apps.callerOf(app);
            assertThat(caller.get(AMPLE, "/peer", X_FORWARDED_FOR, "10.0.0.7")
                            .join()
                            .body())
                    .isEqualTo("10.0.0.7");

            assertThat(isBelieved(caller)).isTrue();
            assertThat(isBelieved(caller, X_FORWARDED_FOR, "10.0.0.7")).isFalse();
            assertThat(isBelieved(caller, FORWARDED, "for=10.0.0.7")).isFalse();
            assertPublicCallersAreNotBelieved(caller);
        }
    }

    @Test
    void frameworkSupportLetsForwardedRequestsBeJudgedByTheirAddresses() {
        try (var app =
                Apps.start("server.forward-headers-strategy=framework", "spring.main.cloud-platform=kubernetes")) {
            Caller caller = Apps.callerOf(app);

            assertThat(isBelieved(caller)).isTrue();
            assertThat(isBelieved(caller, X_FORWARDED_FOR, "10.0.0.7, 192.168.0.1"))
                    .isTrue();
            assertThat(isBelieved(caller, FORWARDED, "for=10.0.0.7")).isTrue();
            assertPublicCallersAreNotBelieved(caller);
        }
    }

    private static void assertPublicCallersAreNotBelieved(Caller caller) {
        assertThat(isBelieved(caller, X_FORWARDED_FOR, "203.0.113.9")).isFalse();
        assertThat(isBelieved(caller, X_FORWARDED_FOR, "10.0.0.7, 203.0.113.9")).isFalse();
        assertThat(isBelieved(caller, X_FORWARDED_FOR, "10.0.0.7", X_FORWARDED_FOR, "203.0.113.9"))
                .isFalse();
        assertThat(isBelieved(caller, FORWARDED, "for=10.0.0.7, for=203.0.113.9"))
                .isFalse();
    }

    /** A spent budget turns the request away only if its sender is believed. */
    private static boolean isBelieved(Caller caller, String... headers) {
        int status = caller.get(0, "/peer", headers).join().statusCode();
        assertThat(status).isIn(200, 504);
        return status == 504;
    }
}
