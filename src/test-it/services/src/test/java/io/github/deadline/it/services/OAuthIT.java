package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OAuthIT {

    @Test
    void aHungTokenEndpointEndsOnTime() {
        Behaviours.stuckReadEndsOnTime("GET", "token", "oauth");
    }

    @Test
    void aTokenFetchCommitsNothing() {
        Behaviours.readCommitsNothing("token");
    }

    @Test
    void anEndpointThatIsSlowerThanTheBudgetStillServesALaterRequest() {
        Shops.STARTER.warm("token");
        String step = "token:" + Job.taking(Job.SLOW);

        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .until(() -> Shops.STARTER.run("GET", step, Shops.SHORT_MILLIS).statusCode() == 200);
    }

    @Test
    void aKeyFetchIsAwaitedForEveryoneAndCommitsNothing() throws Exception {
        Job keys = Job.taking(Job.SLOW);
        String path = "/run?steps=sql:" + Job.taking(Job.STUCK) + "&issuer=" + keys;
        String token = "Bearer " + OAuthSteps.signedToken();

        HttpResponse<String> reply;
        int tries = 0;
        // A busy machine can get the request turned away before it is authenticated.
        do {
            reply = Shops.STARTER
                    .start("POST", path, Shops.SHORT_MILLIS, "", "Authorization", token)
                    .join();
        } while (keys.events().isEmpty() && ++tries < Shops.TRIES);

        assertThat(keys.events()).contains("done").doesNotContain("abandoned");
        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Effects")).hasValue("none");
    }
}
