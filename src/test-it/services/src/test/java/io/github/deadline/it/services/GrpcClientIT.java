package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrpcClientIT {

    @ParameterizedTest
    @ValueSource(strings = {"grpc-read", "grpc-bean-read", "grpc-search"})
    void aBlockingReadGetsANativeDeadline(String step) {
        Job job = Behaviours.stuckReadEndsOnTime("GET", step, "grpc");

        job.awaitEvent("abandoned");
        assertThat(job.events()).contains("had a short deadline");
    }

    @Test
    void aReadThatNobodyBlocksOnIsCancelledInstead() {
        Job job = Behaviours.stuckReadEndsOnTime("GET", "grpc-future-read", "grpc");

        job.awaitEvent("abandoned");
        assertThat(job.events()).doesNotContain("had a short deadline");
    }

    @Test
    void aLateWriteIsAwaitedAndSoIsAReadThatWasSentBeforeAWrite() {
        assertThat(Behaviours.lateWritesAreWhole("grpc-write", "grpc-read-beside-write"))
                .allSatisfy(job -> assertThat(job.events()).containsExactly("began", "done"));
    }

    @Test
    void aReadCommitsNothingAndATighterDeadlineStays() {
        Behaviours.readCommitsNothing("grpc-search");
        Behaviours.tighterLimitStays("grpc-hasty-read");
    }

    @Test
    void withNoBudgetACallHasNoDeadline() {
        Job job = Job.taking(0);

        assertThat(Shops.STARTER.run("GET", "grpc-read:" + job, 0).body()).isEqualTo("ok");
        assertThat(job.events()).containsExactly("began", "done");
    }

    @Test
    void theChannelIsCoveredAndRaisesNoDoubt() {
        assertThat(Shops.STARTER.coverage("handMadeChannel", "level")).isEqualTo("enforced");
        assertThat(Shops.STARTER.coverage("gRPC", "level")).isNull();
    }
}
