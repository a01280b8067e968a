package io.github.deadline.internal.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.RouteProperties;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;

class BudgetSuggestionsTest {

    @Test
    void pastingThemLosesNoSettingOfTheConfiguredRoutes() throws IOException {
        List<RouteProperties> configured = paste("""
                deadline.server.routes:
                  - {pattern: /orders/export, methods: [GET, PUT], budget: 30s}
                  - {pattern: /checkout/**, protected: true, weight: 4, min-budget: 500ms, mode: observe}
                  - {pattern: /poll, exempt: true}
                  - {pattern: /shows, methods: [GET], budget: 9s}
                """);

        String yaml = new BudgetSuggestions(configured, "", path -> false)
                .yaml(seen("POST /checkout/{cart}", "GET /orders/{id}", "GET /poll", "GET /shows"));

        assertThat(paste(yaml)).isEqualTo(paste("""
                deadline.server.routes:
                  - {pattern: /orders/export, methods: [GET, PUT], budget: 30s}
                  - {pattern: '/checkout/{cart}', methods: [POST], budget: 1s,
                     protected: true, weight: 4, min-budget: 500ms, mode: observe}
                  - {pattern: /checkout/**, protected: true, weight: 4, min-budget: 500ms, mode: observe}
                  - {pattern: /poll, exempt: true}
                  - {pattern: /shows, methods: [GET], budget: 400ms}
                  - {pattern: '/orders/{id}', methods: [GET], budget: 400ms}
                """));
    }

    @Test
    void theSettingThatTightensARouteKeepsTheOthersAndIsNotGivenTwice() throws IOException {
        List<RouteProperties> configured = paste("deadline.server.routes: [{pattern: /a/**, budget: 2s}]");

        List<RouteProperties> pasted =
                paste(tightening(configured, false).yaml("POST /a/{id}", FinishReason.UNSEEN_TIME));

        assertThat(pasted).isEqualTo(paste("""
                deadline.server.routes:
                  - {pattern: '/a/{id}', methods: [POST], budget: 2s, protected: false}
                  - {pattern: /a/**, budget: 2s}
                """));
        assertThat(tightening(pasted, false).yaml("POST /a/{id}", FinishReason.UNSEEN_TIME))
                .isNull();
        assertThat(tightening(pasted, true).yaml("POST /a/{id}", FinishReason.WROTE))
                .isNull();
    }

    private static Tightening tightening(List<RouteProperties> configured, boolean hasWriteGrace) {
        return new Tightening(() -> new RouteList(configured, "", path -> false), hasWriteGrace);
    }

    @Test
    void staticFilesSetNoBudgetForEveryOtherRoute() {
        assertThat(new BudgetSuggestions(List.of(), "", path -> false).yaml(seen("GET /**")))
                .isEmpty();
    }

    @Test
    void patternsIncludeTheServletsPathAndLeaveActuatorOut() throws IOException {
        String yaml = new BudgetSuggestions(List.of(), "/api/", "/api/health"::equals)
                .yaml(seen("GET /orders/{id:\\d+}", "GET /health"));

        assertThat(paste(yaml)).extracting(RouteProperties::pattern).containsExactly("/api/orders/{id:\\d+}");
    }

    private static Map<String, UsualLatency.Estimate> seen(String... routes) {
        var latency = new UsualLatency.Estimate(100, 200, 0);
        return Stream.of(routes).collect(Collectors.toMap(Function.identity(), route -> latency));
    }

    private static List<RouteProperties> paste(String yaml) throws IOException {
        var file = new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8));
        return new Binder(ConfigurationPropertySources.from(new YamlPropertySourceLoader().load("pasted", file)))
                .bindOrCreate("deadline", DeadlineProperties.class)
                .server()
                .routes();
    }
}
