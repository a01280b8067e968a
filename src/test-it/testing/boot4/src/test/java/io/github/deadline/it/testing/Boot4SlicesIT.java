package io.github.deadline.it.testing;

import io.github.deadline.test.AutoConfigureDeadline;
import org.junit.jupiter.api.Nested;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.restclient.test.autoconfigure.RestClientTest;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;

/** Boot 4's slice annotations on the shared cases. */
class Boot4SlicesIT {

    @Nested
    @WebMvcTest
    class Web extends Slices.Web {}

    @Nested
    @WebMvcTest
    @AutoConfigureDeadline
    class WebWithDeadlines extends Slices.WebWithDeadlines {}

    @Nested
    @DataJpaTest(showSql = false)
    class Jpa extends Slices.Jpa {}

    @Nested
    @DataJpaTest(showSql = false)
    @AutoConfigureDeadline
    class JpaWithDeadlines extends Slices.JpaWithDeadlines {}

    @Nested
    @RestClientTest(Prices.class)
    class Client extends Slices.Client {}

    @Nested
    @RestClientTest(Prices.class)
    @AutoConfigureDeadline
    class ClientWithDeadlines extends Slices.ClientWithDeadlines {}
}
