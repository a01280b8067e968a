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
        assertThat(Behaviours.lateWritesAreWhole("okhttp-post", "aws-put", "sqs-send"))
                .allSatisfy(job -> assertThat(job.events()).containsOnlyOnce("began", "done"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"aws-get", "model"})
    void aPostThatOnlyReadsCommitsNothing(String step) {
        Behaviours.readCommitsNothing(step);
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
