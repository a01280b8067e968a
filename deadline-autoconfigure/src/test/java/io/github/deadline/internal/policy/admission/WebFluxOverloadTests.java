package io.github.deadline.internal.policy.admission;

import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;

class WebFluxOverloadTests extends DependencyOverloadContract {

    @BeforeAll
    static void startApplication() throws IOException {
        start("reactive");
    }
}
