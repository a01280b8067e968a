package io.github.deadline.internal.policy.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.properties.DependencyProperties;
import io.github.deadline.testing.TestSettings;
import java.net.URI;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependenciesTest {

    private final Dependencies dependencies = of(
            "dependencies.inventory.hosts=Inventory.Internal, stock_db:8080 ,https://shop.internal/,[::1]:9000",
            "dependencies.inventory.timeout=800ms",
            "dependencies.admin.hosts=inventory.internal:9443",
            "dependencies.prices.share=0.5",
            "dependencies.default.timeout=3s");

    @ParameterizedTest
    @CsvSource({
        "http://inventory.internal/items, inventory",
        "https://user:secret@INVENTORY.internal:8443, inventory",
        "https://inventory.internal:9443, admin",
        "http://stock_db:8080/a, inventory",
        "http://shop.internal, inventory",
        "http://[::1]:9000, inventory",
        "http://Prices/a, prices",
        "http://stock_db:8081, stock_db:8081",
        "http://user:secret@un_listed, un_listed:80",
        "HTTPS://Unlisted.Internal/a?b, unlisted.internal:443",
        "/relative, other"
    })
    void aCallIsNamedForTheMostExactEntryOrElseItsAddress(URI uri, String name) {
        assertThat(dependencies.at(uri).name()).isEqualTo(name);
    }

    @Test
    void aLoadBalancedCallIsNamedForItsService() {
        assertThat(dependencies.service("PRICES")).isSameAs(dependencies.at(URI.create("http://prices")));
        assertThat(dependencies.service("Vets").name()).isEqualTo("vets");
    }

    @Test
    void whatIsUnsetComesFromTheDefaultEntry() {
        assertThat(dependencies.service("inventory").setting(DependencyProperties::timeout))
                .hasMillis(800);
        assertThat(dependencies.service("prices").setting(DependencyProperties::timeout))
                .hasSeconds(3);
        assertThat(dependencies.service("unlisted").setting(DependencyProperties::timeout))
                .hasSeconds(3);
    }

    @Test
    void aHostTooLongToExistGetsNoNameOfItsOwn() {
        assertThat(dependencies.at(URI.create("http://" + "a".repeat(8_000))).name())
                .isEqualTo("other");
    }

    @Test
    void hostsFromUsersMakeABoundedNumberOfNames() {
        var names = IntStream.range(0, 10_000)
                .mapToObj(i -> dependencies.at(URI.create("http://host" + i)).name())
                .distinct();

        assertThat(names).hasSize(Dependencies.MOST_UNLISTED + 1).contains("other");
        assertThat(dependencies.service("inventory").name()).isEqualTo("inventory");
        assertThat(dependencies.service("late").setting(DependencyProperties::timeout))
                .isEqualTo(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @CsvSource({
        "a.hosts=*.internal, deadline.dependencies.a.hosts",
        "a.hosts=host/path, host/path",
        "a.hosts=TAKEN, lists too",
        "default.hosts=host, deadline.dependencies.default.hosts",
        "a.share=60, share",
        "a.min-budget=-1s, min-budget"
    })
    void aWrongSettingIsNamed(String setting, String named) {
        assertThatThrownBy(() -> of("dependencies.b.hosts=taken", "dependencies." + setting))
                .hasStackTraceContaining(named);
    }

    private static Dependencies of(String... settings) {
        return new Dependencies(TestSettings.bind(settings).dependencies());
    }
}
