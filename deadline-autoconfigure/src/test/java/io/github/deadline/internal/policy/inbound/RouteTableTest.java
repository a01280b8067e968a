package io.github.deadline.internal.policy.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
        /a/**,/b/**            -> it is a list
        /a, /b                 -> it is a list
        a/*,b/*                -> it is a list
        /a/* /b/*              -> it is a list
        /a;/b                  -> it is a list
        /api/.*                -> regular expression
        /api.*                 -> regular expression
        ^/api/.+$              -> regular expression
        /(orders|carts)/**     -> regular expression
        /orders/[0-9]+         -> regular expression
        /orders/\\d+         -> regular expression
        /api**                 -> whole segment
        /orders/:id            -> {name}
        POST /orders           -> under 'methods'
        https://shop/orders    -> it is a URL
        /orders?kind=1         -> without a query
        /caf%C3%A9             -> once decoded
        "/orders/**"           -> quotes
        !/health               -> negated
        """)
    void aPatternThatWouldNotMatchAsMeantIsRefusedWithTheCause(String pattern, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new RouteTable<>("routes").add(pattern, Set.of(), true))
                .withMessageContainingAll("'routes'", pattern, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
        /map/{lat},{lon}          -> /map/1,2
        /orders/{id:[0-9]{1,3}}   -> /orders/12
        /{kind:orders|carts}/**   -> /carts/1
        /files/*.*                -> /files/a.pdf
        /files/{name}.*           -> /files/a.pdf
        /odata/$batch             -> /odata/$batch
        /odata/Products({id})     -> /odata/Products(1)
        /v1/orders/{id}:cancel    -> /v1/orders/1:cancel
        /.well-known/**           -> /.well-known/a
        orders/**                 -> /orders/1
        """)
    void unusualPatternsStillMatch(String pattern, String path) {
        RouteTable<Boolean> table = new RouteTable<>("routes");
        table.add(pattern, Set.of(), true);

        assertThat(table.match("GET", path)).isTrue();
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
