package io.github.deadline.it.testing;

import io.github.deadline.test.AutoConfigureDeadline;
import org.junit.jupiter.api.Nested;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.autoconfigure.web.client.RestClientTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

/** Boot 3's slice annotations on the shared cases. */
class Boot3SlicesIT {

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
