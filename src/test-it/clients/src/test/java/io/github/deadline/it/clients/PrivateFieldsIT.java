package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.support.instrument.PrivateField;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrivateFieldsIT {

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_ALL,
            names = "(REST|WRAPPER|APACHE(?!_CAPTURED)|JETTY|URL|WEB|JDK|TASK|REACTOR)_.*")
    void thisBootLineHasEachMemberThatTheClientsNeed(PrivateField member) {
        assertThat(member.exists()).isTrue();
    }
}
