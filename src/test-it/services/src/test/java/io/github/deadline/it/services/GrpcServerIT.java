package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** The caller is a plain grpc-java channel. */
class GrpcServerIT {

    private static final Map<Shops, ManagedChannel> CHANNELS = new HashMap<>();
    private static final String BUDGET = "Deadline-Remaining-Ms";
    private static final String SHORT = Integer.toString(Shops.SHORT_MILLIS);

    @BeforeAll
    static void connect() {
        for (Shops shop : Shops.values()) {
            int port = shop.context().getBean(GrpcServerLifecycle.class).getPort();
            CHANNELS.put(
                    shop,
                    ManagedChannelBuilder.forAddress("127.0.0.1", port)
                            .usePlaintext()
                            .build());
            call(shop, GrpcSteps.PUT, "sql,insert,okhttp-get", CallOptions.DEFAULT);
            call(shop, GrpcSteps.GET_LATER, "sql", CallOptions.DEFAULT);
        }
    }

    @AfterAll
    static void disconnect() {
        CHANNELS.values().forEach(ManagedChannel::shutdownNow);
    }

    @Test
    void theCallersDeadlineStopsSqlOnTheHandlersThreadAndOnAnother() {
        for (MethodDescriptor<String, String> method : List.of(GrpcSteps.GET, GrpcSteps.GET_LATER)) {
            Shops.STARTER.awaitNoSql(runUntilBegun(method, "sql"));
        }
    }

    @Test
    void theCallersDeadlineReachesHttp() {
        Job job = runUntilBegun(GrpcSteps.GET, "okhttp-get");

        job.awaitEvent("abandoned");
        assertThat(job.events()).contains("had a budget");
    }

    @Test
    void theDefaultBudgetEndsACallWithNoDeadlineThatStockBootAnswers() {
        Job job = Job.taking(Job.STUCK);
        StatusRuntimeException expiry = failure(GrpcSteps.GET_BY_DEFAULT, "sql:" + job, CallOptions.DEFAULT);

        assertThat(expiry.getStatus().getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
        assertThat(expiry.getTrailers().get(key("deadline-effects"))).isEqualTo("none");
        Shops.STARTER.awaitNoSql(job);
        MeterRegistry meters = Shops.STARTER.context().getBean(MeterRegistry.class);
        assertThat(meters.get("deadline.requests")
                        .tag("route", "GET /grpc/Shop/GetByDefault")
                        .counters())
                .filteredOn(counter -> counter.count() > 0)
                .extracting(counter -> counter.getId().getTag("outcome"))
                .containsAnyOf("timed-out-running", "timed-out-queued");
        assertThat(call(Shops.STOCK, GrpcSteps.GET_BY_DEFAULT, "sql:" + Job.taking(Job.SLOW), CallOptions.DEFAULT))
                .isEqualTo("ok");
    }

    @Test
    void anExpiryThatIsHandedToTheObserverIsDeadlineExceeded() {
        assertThat(failure(GrpcSteps.GET_LATER, "sql:" + Job.taking(Job.STUCK), CallOptions.DEFAULT, BUDGET, SHORT)
                        .getStatus()
                        .getCode())
                .isEqualTo(Status.Code.DEADLINE_EXCEEDED);
    }

    @Test
    void aSpentBudgetNeverReachesTheHandler() {
        Job job = Job.taking(0);
        StatusRuntimeException expiry = failure(GrpcSteps.PUT, "insert:" + job, CallOptions.DEFAULT, BUDGET, "0");

        assertThat(expiry.getTrailers().get(key("deadline-exceeded"))).isEqualTo("arrival");
        assertThat(Shops.STARTER.rows(job)).isZero();
    }

    @Test
    void aCallThatHasWrittenFinishes() {
        Job job = Job.taking(Job.SLOW);
        String steps = "insert:" + job + ",sql:" + job + ",insert:" + job;

        assertThat(call(Shops.STARTER, GrpcSteps.PUT, steps, CallOptions.DEFAULT, BUDGET, SHORT))
                .isEqualTo("ok");
        assertThat(Shops.STARTER.rows(job)).isEqualTo(2);
    }

    @Test
    void theBudgetOfACallerOutsideTheNetworkIsIgnored() {
        assertThat(call(
                        Shops.STARTER,
                        GrpcSteps.GET,
                        "sql",
                        CallOptions.DEFAULT,
                        BUDGET,
                        "0",
                        "X-Forwarded-For",
                        "203.0.113.9"))
                .isEqualTo("ok");
    }

    /** A busy machine can spend a short deadline before the step begins. */
    private static Job runUntilBegun(MethodDescriptor<String, String> method, String step) {
        for (int tries = 1; ; tries++) {
            Job job = Job.taking(Job.STUCK);
            CallOptions options =
                    CallOptions.DEFAULT.withDeadlineAfter(Shops.SHORT_MILLIS * tries, TimeUnit.MILLISECONDS);
            assertThat(failure(method, step + ":" + job, options).getStatus().getCode())
                    .isEqualTo(Status.Code.DEADLINE_EXCEEDED);
            if (job.events().contains("began")) {
                return job;
            }
            assertThat(tries).as("never begun").isLessThan(Shops.TRIES);
        }
    }

    private static StatusRuntimeException failure(
            MethodDescriptor<String, String> method, String steps, CallOptions options, String... headers) {
        return catchThrowableOfType(
                StatusRuntimeException.class, () -> call(Shops.STARTER, method, steps, options, headers));
    }

    private static String call(
            Shops shop, MethodDescriptor<String, String> method, String steps, CallOptions options, String... headers) {
        Metadata metadata = new Metadata();
        for (int i = 0; i < headers.length; i += 2) {
            metadata.put(key(headers[i]), headers[i + 1]);
        }
        Channel channel =
                ClientInterceptors.intercept(CHANNELS.get(shop), MetadataUtils.newAttachHeadersInterceptor(metadata));
        return ClientCalls.blockingUnaryCall(channel, method, options, steps);
    }

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
