package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** Streams that outlast a budget deliver what they do on stock Boot. */
class GrpcStreamsIT {

    @Test
    void aStreamWhoseFirstReplyIsStuckEndsOnTime() {
        Behaviours.stuckReadEndsOnTime("GET", "grpc-watch", "grpc");
    }

    /** A busy machine can spend a short budget before the first reply, so the budget and the pause grow. */
    @ParameterizedTest
    @ValueSource(strings = {"grpc-follow", "grpc-observe"})
    void aStreamThatHasBegunIsReadToItsEnd(String step) {
        Shops.STARTER.warm(step);
        var stock = Shops.STOCK.start("GET", "/run?steps=" + step + ":" + Job.taking(Job.SLOW), Shops.SHORT_MILLIS, "");
        for (int tries = 1; ; tries++) {
            String steps = step + ":" + Job.taking(Job.SLOW * tries);
            if (Shops.STARTER.run("GET", steps, Shops.SHORT_MILLIS * tries).statusCode() == 200) {
                break;
            }
            assertThat(tries).as("stopped each time").isLessThan(Shops.TRIES);
        }
        assertThat(stock.join().body()).isEqualTo("ok");
    }

    @Test
    void aStreamThatMayWriteIsAwaitedAndItsRequestFinishes() {
        assertThat(Behaviours.lateWritesAreWhole("grpc-drain", "grpc-upload", "grpc-chat"))
                .allSatisfy(job -> assertThat(job.events()).containsOnlyOnce("began"));
    }

    @Test
    void aServerRunsSlowSqlForEveryMessageOfAStream() {
        Stream.of(GrpcStreamSteps.LIST, GrpcStreamSteps.LIST_LATER, GrpcStreamSteps.CONVERSE)
                .flatMap(method -> Stream.of(Shops.values()).map(shop -> stream(shop, method)))
                .toList()
                .forEach(replies -> assertThat(replies.join()).containsExactly("first", "ok", "ok"));
    }

    private static CompletableFuture<List<String>> stream(Shops shop, MethodDescriptor<String, String> method) {
        int port = shop.context().getBean(GrpcServerLifecycle.class).getPort();
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", port)
                .usePlaintext()
                .build();
        return stream(channel, method, 1).whenComplete((replies, failure) -> channel.shutdownNow());
    }

    /** Calls again, with a longer budget, if the call is turned away before its first reply. */
    private static CompletableFuture<List<String>> stream(
            ManagedChannel channel, MethodDescriptor<String, String> method, int tries) {
        Metadata headers = new Metadata();
        headers.put(
                Metadata.Key.of("Deadline-Remaining-Ms", Metadata.ASCII_STRING_MARSHALLER),
                Integer.toString(Shops.SHORT_MILLIS * tries));
        ClientCall<String, String> call = ClientInterceptors.intercept(
                        channel, MetadataUtils.newAttachHeadersInterceptor(headers))
                .newCall(method, CallOptions.DEFAULT);
        GrpcStreams.Received replies = new GrpcStreams.Received();
        StreamObserver<String> requests = ClientCalls.asyncBidiStreamingCall(call, replies);
        requests.onNext("sql:" + Job.taking(Shops.SHORT_MILLIS * tries));
        requests.onCompleted();
        return replies.all.exceptionallyCompose(failure -> replies.isEmpty() && tries < Shops.TRIES
                ? stream(channel, method, tries + 1)
                : CompletableFuture.failedFuture(failure));
    }
}
