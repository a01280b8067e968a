package io.github.deadline.internal.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPatternParser;

class RouteTableTest {

    @Property(seed = "1", tries = 5000)
    void aRouteMatchesExactlyThePathsThatSpringMatches(
            @ForAll("patterns") String pattern, @ForAll("paths") String path) {
        RouteTable<Boolean> table = new RouteTable<>("routes");
        table.add(pattern, Set.of(), true);

        boolean springs = PathPatternParser.defaultInstance.parse(pattern).matches(PathContainer.parsePath(path));

        assertThat(table.match("GET", path) != null).isEqualTo(springs);
    }

    @Provide
    Arbitrary<String> patterns() {
        return Combinators.combine(
                        segments("a", "ab", "a b", "a*", "a?", "*"),
                        Arbitraries.of("", "/", "/**", "/{id}", "/a{id}", "/{*rest}"))
                .as(String::concat);
    }

    @Provide
    Arbitrary<String> paths() {
        return segments("a", "ab", "%61", "a;v=1", "a%20b", "A", "");
    }

    private static Arbitrary<String> segments(String... choices) {
        return Arbitraries.of(choices).map("/"::concat).list().ofMaxSize(3).map(parts -> String.join("", parts));
    }
}
