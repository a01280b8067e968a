package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

class AsyncAwsIT {

    @Test
    void aLateWriteIsAwaitedAndItsRequestFinishes() {
        assertThat(Behaviours.lateWritesAreWhole("aws-async-put", "aws-unawaited-put"))
                .allSatisfy(job -> job.awaitEvent("done"))
                .allSatisfy(job -> assertThat(job.events()).containsOnlyOnce("began"));
    }

    @Test
    void aReadIsAnsweredAlthoughItsRequestWritesMeanwhile() {
        assertThat(Behaviours.lateWritesAreWhole("aws-read-beside-write"))
                .allSatisfy(job -> assertThat(job.events()).containsOnlyOnce("began", "done"));
    }

    @Test
    void aPostThatOnlyReadsCommitsNothing() {
        Behaviours.readCommitsNothing("aws-async-get");
    }

    @Test
    void aLateReadIsNotSentAndItsFailureIsAnExpiry() {
        Shops.STARTER.warm("aws-async-get");
        Job late = Job.taking(0);
        String steps = "aws-async-get:" + Job.taking(Job.SLOW) + ",aws-async-get:" + late;

        HttpResponse<String> reply = Shops.STARTER.run("GET", steps, Shops.SHORT_MILLIS);

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(late.events()).isEmpty();
        assertThat(Shops.STOCK.run("GET", steps, Shops.SHORT_MILLIS).body()).isEqualTo("ok");
    }

    /** The SDK's own thread makes the write, so only a guess can put it down to the request. */
    @Test
    void aWriteThatIsChainedToAReadLetsItsPostFinish() {
        Shops.STARTER.warm("aws-chained-put");
        for (Shops shop : List.of(Shops.STOCK, Shops.STARTER)) {
            Job job = Job.taking(0);
            String steps = "aws-chained-put:" + job + ",sql:" + Job.taking(Job.SLOW) + ",insert:" + job;

            HttpResponse<String> reply =
                    Behaviours.admitted(() -> shop.start("POST", "/run?steps=" + steps, Shops.SHORT_MILLIS, ""));

            assertThat(reply.body()).isEqualTo("ok");
            assertThat(job.events()).containsOnlyOnce("began");
            assertThat(shop.rows(job)).isOne();
        }
    }
}
