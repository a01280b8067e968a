package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.web.reactive.function.client.WebClient;

@Isolated("It hides members from the whole JVM")
class PrivateFieldsIT {

    @AfterEach
    void show() {
        ReflectionTestUtils.setField(PrivateField.class, "hidden", null);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "APACHE_(CONNECTOR|FUTURE|CAPTURED)_.*")
    void apachesReactiveClientStillSendsWithoutAMember(PrivateField member) throws Exception {
        ReflectionTestUtils.setField(PrivateField.class, "hidden", member);
        URI uri = Callee.PLAIN.that(Callee.answers()).uri();

        try (HttpComponentsClientHttpConnector apache = new HttpComponentsClientHttpConnector()) {
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(
                            DeadlineAutoConfiguration.class, DeadlineClientAutoConfiguration.class))
                    .withBean("mine", WebClient.class, WebClient.builder().clientConnector(apache)::build)
                    .run(app -> {
                        Client client = Client.of("Apache", Callee.PLAIN, app.getBean(WebClient.class));

                        assertThat(Budgets.within(Budgets.AMPLE, () -> client.get(uri)))
                                .isEqualTo("done");
                        assertThat(app.getBean(CoverageReport.class).gaps()).containsOnlyKeys("mine");
                    });
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_ALL,
            names = "(REST|WRAPPER|APACHE(?!_CAPTURED)|JETTY|URL|WEB|JDK|TASK|REACTOR)_.*")
    void thisBootLineHasEachMemberThatTheClientsNeed(PrivateField member) {
        assertThat(member.exists()).isTrue();
    }
}
