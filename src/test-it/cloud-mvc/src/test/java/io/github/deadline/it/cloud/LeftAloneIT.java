package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.mockito.Mockito.mock;

import feign.Client;
import feign.FeignException;
import feign.Request;
import feign.RetryableException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.feign.FeignCapability;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

/** Spring Cloud still works where the starter is switched off, or cannot reach a private field. */
class LeftAloneIT {

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "(FEIGN|BALANCER)_.*")
    void aMissingFieldIsAGapAndNothingFails(PrivateField field) {
        assertThat(field.exists()).isTrue();
        hide(field);
        try (ConfigurableApplicationContext app = start();
                DeadlineScope scope = Deadlines.within(Duration.ofMinutes(1))) {

            app.getBean(Feigns.Stock.class).get(Backend.path("ok"));
            String busy = Backend.path("busy0");
            assertThatExceptionOfType(RetryableException.class)
                    .isThrownBy(() -> app.getBean(Feigns.Plain.class).get(busy));
            assertThat(Backend.calls(busy)).hasSize(3);
            assertThat(app.getBean(CoverageReport.class).gaps().values())
                    .anyMatch(gap -> gap.reason().startsWith("The starter cannot reach"));
            assertKeepsItsTlsSettings(app.getBean(FeignCapability.class));
        }
    }

    private static void assertKeepsItsTlsSettings(FeignCapability capability) {
        SSLSocketFactory own = mock(SSLSocketFactory.class, call -> {
            throw new IOException("The application's own factory");
        });
        Client client = capability.enrich(new Client.Default(own, null));
        String url = Backend.url().replace("http:", "https:");
        Request request = Request.create(Request.HttpMethod.GET, url, Map.of(), null, null, null);

        assertThatIOException()
                .isThrownBy(() -> client.execute(request, new Request.Options()))
                .withMessage("The application's own factory");
    }

    @Test
    void anExcludedFeignClientIgnoresTheBudgetAndOthersDoNot() {
        try (ConfigurableApplicationContext app = start("--deadline.exclude-beans=*Stock");
                DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
            app.getBean(Feigns.Stock.class).get(Backend.path("ok"));
            assertThatExceptionOfType(FeignException.class)
                    .isThrownBy(() -> app.getBean(Feigns.Plain.class).get(Backend.path("ok")))
                    .matches(Deadlines::isExceeded);
            assertThat(app.getBean(CoverageReport.class).gaps()).containsKey(Feigns.Stock.class.getName());
        }
    }

    @Test
    void everyIntegrationCanBeSwitchedOff() {
        String[] off = Stream.of(
                        "feign",
                        "gateway",
                        "load-balancer",
                        "resilience4j",
                        "spring-retry",
                        "restclient",
                        "resttemplate",
                        "webclient",
                        "executors",
                        "caches",
                        "context-propagation",
                        "jdbc",
                        "security",
                        "tomcat")
                .map(name -> "--deadline.integrations." + name + ".enabled=false")
                .toArray(String[]::new);
        try (ConfigurableApplicationContext app = start(off);
                DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
            for (String client : CloudApp.CLIENTS) {
                String path = Backend.path("ok");
                app.getBean(CloudApp.Calls.class).call(client, "stock", path);
                assertThat(Backend.calls(path)).hasSize(1);
            }
            assertThat(app.getBean(CoverageReport.class).beans().values())
                    .allMatch(bean -> bean.level() == Coverage.Level.NOT_COVERED);
        }
    }

    @AfterEach
    void show() {
        hide(null);
    }

    private static void hide(PrivateField field) {
        ReflectionTestUtils.setField(PrivateField.class, "hidden", field);
    }

    private static ConfigurableApplicationContext start(String... arguments) {
        String instances = "spring.cloud.discovery.client.simple.instances.stock[0].uri=";
        return new SpringApplicationBuilder(CloudApp.class)
                .profiles("cloud")
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "backend=" + Backend.url(),
                        instances + Backend.url())
                .run(arguments);
    }
}
