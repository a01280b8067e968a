package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OkHttp, the AWS SDK and Spring AI. */
class HttpClientsIT {

    @ParameterizedTest
    @CsvSource({"okhttp-get, okhttp", "okhttp-body, okhttp", "aws-get, aws"})
    void aStuckReadEndsOnTimeAndHangsUp(String step, String phase) {
        Behaviours.stuckReadEndsOnTime("GET", step, phase).awaitEvent("abandoned");
    }

    @Test
    void aStuckModelCallEndsOnTimeAndIsNotRepeated() {
        String phase = System.getProperty("boot.version").startsWith("3") ? "http" : "spring-ai";
        Job job = Behaviours.stuckReadEndsOnTime("GET", "model", phase);

        job.awaitEvent("abandoned");
        assertThat(job.events()).containsOnlyOnce("began");
    }

    @Test
    void aLateWriteIsAwaitedAndItsRequestFinishes() {
        assertThat(Behaviours.lateWritesAreWhole("okhttp-post", "okhttp-passed-on", "aws-put", "sqs-send"))
                .allSatisfy(job -> assertThat(job.events()).containsOnlyOnce("began", "done"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"aws-get", "model"})
    void aPostThatOnlyReadsCommitsNothing(String step) {
        Behaviours.readCommitsNothing(step);
    }

    /** Their limits go with the call, so they could not be lifted at the deadline. */
    @ParameterizedTest
    @ValueSource(strings = {"cached-aws-get", "cached-okhttp-get", "cached-grpc-read"})
    void aLoadThatIsLongerThanTheBudgetFillsItsCache(String step) {
        // Until no class is loaded any more, which would give the loader away.
        for (int load = 0; load < 20; load++) {
            Shops.STARTER.warm(step);
        }
        Job job = Job.taking(Job.SLOW);
        for (int request = 0; request < 2; request++) {
            assertThat(Behaviours.admitted(() -> Shops.STARTER.start(
                                    "GET", "/run?steps=" + step + ":" + job, Shops.SHORT_MILLIS, ""))
                            .body())
                    .isEqualTo("ok");
        }
        assertThat(job.events()).containsExactly("began", "done");
    }

    @Test
    void theLookUpOfAQueueIsNotCutSinceItsAnswerIsKeptForEveryone() {
        Shops.STARTER.warm("sqs-find-queue");
        Job job = Job.taking(Job.SLOW);

        Behaviours.admitted(
                () -> Shops.STARTER.start("GET", "/run?steps=sqs-find-queue:" + job, Shops.SHORT_MILLIS, ""));

        assertThat(job.events()).containsExactly("began", "done");
    }

    @Test
    void anAwsClientsTighterTimeoutStays() {
        Behaviours.tighterLimitStays("aws-hasty-get");
    }

    @Test
    void withNoBudgetNoneIsSent() {
        Job job = Job.taking(0);

        assertThat(Shops.STARTER.run("GET", "okhttp-get:" + job, 0).body()).isEqualTo("ok");
        assertThat(job.events()).containsExactly("began", "done");
    }

    @Test
    void theClientsAreCoveredAndRaiseNoDoubt() {
        assertThat(Shops.STARTER.coverage("okHttp", "level")).isEqualTo("enforced");
        assertThat(Shops.STARTER.coverage("sqs", "level")).isEqualTo("partial");
        assertThat(Shops.STARTER.coverage("AWS", "level")).isNull();
    }
}
