package io.github.deadline.it.webflux;

import io.github.deadline.it.shared.WebAppContract;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;

@SpringBootTest(classes = WebFluxApp.class, webEnvironment = WebEnvironment.RANDOM_PORT)
class WebFluxAppIT extends WebAppContract {

    @Test
    void chainThatNeverEndsIsCancelledAtTheDeadline() {
        assertExpired(getWithin(300, "/never"), "handler");
    }

    @Test
    void expiryThatAMethodThrowsPassesItsCatchAll() {
        assertExpired(getWithin(60_000, "/thrown"), "handler");
    }

    /** The whole chain is cancelled at the deadline too, and on a busy machine that can come first. */
    @Override
    protected List<String> namesFor(String phase) {
        return List.of(phase, "handler");
    }
}
